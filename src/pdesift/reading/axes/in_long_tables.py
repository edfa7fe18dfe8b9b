"""Find which columns of a long table hold its coordinates."""

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np
import pandas as pd
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.coverage import MIN_FILL
from pdesift.reading.axes.time_and_space import Variables, is_temporal
from pdesift.reading.limits import LONG_AXIS
from pdesift.reading.notes import listed
from pdesift.reading.tables.columns import PROBED_ROWS, is_counter

# A column's distinct values in order, and each row's place among them, -1 if it has none.
Levels = tuple[np.ndarray, np.ndarray]
# A curve is smooth if its points lie within this share of its range from their neighbours' chord.
SMOOTH = 0.02


def find_axes(
    columns: Variables, values: Collection[str], dims: Sequence[str], time: str | None
) -> dict[str, Levels]:
    """The coordinate columns: those in `dims`, else those that span a grid, else those so named.

    The columns in `values` are known to be none.
    """
    levels = {
        name: levels_of(column.values)
        for name, column in columns.items()
        if name not in values and column.dtype.kind in "iufmM"
        if name in (time, *dims) or _may_be_axis(name, column)
    }
    levels = {name: own for name, own in levels.items() if len(own[0])}
    if time is not None and time != "t" and time not in levels:
        raise InputError(f"There is no column {time!r}: choose `time` from {listed(levels)}.")

    clock = best_clock({name: columns[name] for name in levels}, time, lambda n: len(levels[n][0]))
    runs = [name for name in levels if naming.is_run(name) and _is_whole(levels[name][0])]
    if dims:
        axes = [clock[0] if dim == "t" and clock else dim for dim in dims]
        if absent := [axis for axis in axes if axis not in levels]:
            raise InputError(
                f"There is no column of coordinates {absent[0]!r}: choose `dims` from "
                f"{listed(name for name in columns if name not in values)}."
            )
        axes += [time] if time in levels and time else []
    else:
        axes = _without_option(columns, levels, clock, runs, bool(values))
    return {name: levels[name] for name in [*axes, *runs]}


def best_clock(columns: Variables, time: str | None, distinct: Callable[[str], int]) -> list[str]:
    """The column that is time, if any. Of a date and the hours elapsed, it is the finer one."""

    def timeliness(name: str) -> tuple[bool, int, bool, int]:
        dated = is_temporal(columns[name])
        sure = dated or naming.is_clock(name)
        return name == time, distinct(name) if sure else 0, dated, naming.time_rank(name)

    timed = [name for name in columns if any(timeliness(name))]
    return [max(timed, key=timeliness)] if timed else []


def _without_option(
    columns: Variables, levels: dict[str, Levels], clock: list[str], runs: list[str], told: bool
) -> list[str]:
    rows = len(next(iter(levels.values()))[1]) if levels else 0
    varying = {name: own for name, own in levels.items() if len(own[0]) > 1 and name not in clock}
    axes = _spanning_a_grid(levels, [*clock, *runs], rows)
    space = [axis for axis in axes if axis not in (*clock, *runs)]
    if second := [a for a in space if naming.is_clock(a) or is_temporal(columns[a])]:
        raise InputError(
            f"Both {clock[0]} and {second[0]} look like time: join them into one column, or name "
            "the coordinates with `dims` and `time`."
        )
    measured = [
        name
        for name, column in columns.items()
        if column.dtype.kind in "iufc" and name not in (*clock, *runs)
        if not is_counter(name, column.values)
    ]
    spare = [name for name in varying if name not in axes and naming.is_surely_space(name)]
    codes = combined(levels[axis] for axis in axes)
    if space and len(pd.unique(codes)) == np.count_nonzero(codes >= 0) + (codes < 0).any():
        # Sensors strewn over a plane differ in x, so x alone tells the rows apart.
        strewn = [name for name in spare if _scatters_beside(levels, name, space)]
        if strewn or not spare or all(map(naming.is_space, space)):
            _check_short_axes(space, levels)
            return axes + strewn
    if named := _named_like_space(list(varying), measured, told):
        if not clock:
            raise _undecided("No column is named like time", measured, "`time` or `dims`")
        return clock + named
    sensors = [name for name in varying if naming.is_sensor(name)]
    if clock and (sensors or len(space) == 1):
        return clock + (sensors[:1] or space)
    if not clock and not space or len(measured) > 1:
        raise _undecided("The columns form no grid, and their names do not tell the axes", columns)
    return axes


def _undecided(cause: str, columns: Iterable[str], option: str = "`dims`") -> InputError:
    return InputError(
        f"{cause}: say with {option} which of {listed(columns)} are coordinates. If each column "
        "is a sensor, give their positions with `coords`."
    )


def _spanning_a_grid(levels: dict[str, Levels], known: list[str], rows: int) -> list[str]:
    """Add columns, the likeliest first, for as long as they tell more rows apart on a grid."""

    def unlikelihood(name: str) -> tuple[bool, bool, bool, int, str]:
        plain = name.lower() in naming.SPACE_LETTERS
        sure = naming.is_surely_space(name)
        return (
            not naming.is_space(name),
            not plain,
            not sure,
            0 if plain else len(levels[name][0]),
            name,
        )

    axes = list(known)
    cells = combined(levels[axis] for axis in axes) if axes else np.zeros(rows, dtype=int)
    size, told_apart = (
        np.prod([len(levels[a][0]) for a in axes], dtype=float),
        len(pd.unique(cells)),
    )
    for name in sorted(set(levels) - set(axes), key=unlikelihood):
        distinct, codes = levels[name]
        if told_apart > rows / 1.5 or size * len(distinct) > rows / MIN_FILL:
            continue
        finer = (cells + 1) * (len(distinct) + 1) + codes
        if (count := len(pd.unique(finer))) >= 1.5 * told_apart and len(distinct) < rows:
            axes, cells, size, told_apart = [*axes, name], finer, size * len(distinct), count
    return axes


def _check_short_axes(space: list[str], levels: dict[str, Levels]) -> None:
    for name in space if len(space) > 1 else ():
        if len(levels[name][0]) < LONG_AXIS and not naming.is_space(name):
            raise InputError(
                f"The column {name} tells rows of the same time and place apart. If it counts "
                "experiments, name it 'run'. Otherwise say with `dims` which columns are "
                "coordinates."
            )


def _scatters_beside(levels: dict[str, Levels], name: str, space: list[str]) -> bool:
    """Whether a column has one value per place, and is no smooth profile such as a bed's depth."""
    places = combined(levels[axis] for axis in space)
    known = (places >= 0) & (levels[name][1] >= 0)
    pairs = combined([*(levels[axis] for axis in space), levels[name]])
    if len(pd.unique(pairs[known])) > len(pd.unique(places[known])):
        return False
    return all(map(naming.is_space, space)) and not _is_smooth(levels, name, space, known)


def _is_smooth(levels: dict[str, Levels], name: str, space: list[str], rows: np.ndarray) -> bool:
    _, first = np.unique(combined(levels[axis] for axis in space)[rows], return_index=True)
    x, y = (levels[n][0][levels[n][1][rows][first]].astype(float) for n in (space[-1], name))
    if len(x) < 3:
        return True
    with np.errstate(divide="ignore", invalid="ignore"):
        chord = y[:-2] + (y[2:] - y[:-2]) * (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
    return bool(np.median(np.nan_to_num(abs(y[1:-1] - chord), nan=np.inf)) <= SMOOTH * np.ptp(y))


def _named_like_space(varying: list[str], measured: list[str], told: bool) -> list[str]:
    """The positions of samples that form no grid. `told` means that the fields are known."""
    named = [name for name in varying if naming.is_space(name)]
    sure = [name for name in named if naming.is_surely_space(name)]
    letters = [naming.words(naming.axis_name(name))[0] for name in sure]
    # Beside `x`, `u_x` and `vel_x` are values.
    doubtful = [n for n in named if n not in sure and naming.words(n)[-1] not in letters]
    others = told or any(name not in sure + doubtful for name in measured)
    if len(set(letters)) < len(letters) or (sure and doubtful and others):
        raise _undecided("Several columns may be positions", named)
    if named and not others and not (sure and doubtful):
        raise _undecided("Every column is named like an axis", named)
    return sure or doubtful


def _is_whole(values: np.ndarray) -> bool:
    return values.dtype.kind in "iuf" and not np.any(values % 1)


def _may_be_axis(name: str, column: xr.Variable) -> bool:
    """Spares a long column of measurements the hashing, which outgrows the processor's cache."""
    if column.size < 4 * PROBED_ROWS or naming.is_axis(name) or is_temporal(column):
        return True
    rows = np.random.default_rng(0).choice(column.size, PROBED_ROWS, replace=False)
    repeats = PROBED_ROWS - len(pd.unique(column.values[rows]))
    # A coordinate recurs many times, which gives several times this many repeats.
    return repeats >= int(PROBED_ROWS**2 / column.size)


def levels_of(values: np.ndarray) -> Levels:
    if values.dtype.kind == "f" and np.isinf(values).any():
        values = np.where(np.isinf(values), np.nan, values)
    codes, distinct = pd.factorize(values, sort=True)
    if values.dtype.kind == "f" and len(distinct) > 1:
        # 0.30000000000000004 and 0.3 are one coordinate.
        fresh = np.r_[True, np.diff(distinct) > 1e-11 * np.ptp(distinct)]
        if not fresh.all():
            return distinct[fresh], np.r_[np.cumsum(fresh) - 1, -1][codes]
    return distinct, codes


def combined(levels: Iterable[Levels]) -> np.ndarray:
    """One code per row that sorts as the coordinates do; -1 if one of them is missing."""
    cells, absent, span = np.zeros(1, dtype=np.int64), np.zeros(1, dtype=bool), 1
    for distinct, codes in levels:
        if span * len(distinct) >= 2**62:
            cells, span = pd.factorize(cells, sort=True)[0], len(cells)
        cells, absent = cells * len(distinct) + codes, absent | (codes < 0)
        span *= len(distinct)
    return np.where(absent, -1, cells)
