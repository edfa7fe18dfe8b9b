"""The measurements against the prediction, as line plots at several times and places."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from pdesift.core.dates import value_text
from pdesift.core.runs import dims, is_scattered
from pdesift.dynamics.prediction.check import RunCheck
from pdesift.report.pictures.drawing import (
    ROW_HEIGHT,
    Picture,
    label,
    panels,
    placed,
    real_parts,
    with_units,
)
from pdesift.report.style import BLUE, GREY, VERMILION

# Up to this many frames or sensors each get a panel. Of more, this many are chosen.
FEW_FRAMES, FEW_SENSORS, CHOSEN = 6, 16, 3
# A cut through scattered samples that is no sensor or frame shows this share, within these limits.
NEAR_SHARE, NEAR_LIMITS = 0.08, (10, 150)


class Cut(NamedTuple):
    """A line through the data: `along` one axis, `at` a point of all the others."""

    along: str
    at: Mapping[str, float]


class Comparison:
    """One field of one run, with its prediction."""

    def __init__(self, name: str, raw: xr.Dataset, cleaned: xr.Dataset, check: RunCheck) -> None:
        self.name, self.raw, self.predicted = name, raw, check.predicted[name]
        # Where nothing is predicted, the prediction was handed these values.
        self.given = check.data[name]
        marks = cleaned.get(f"{name}_repaired")
        self.outlying = xr.zeros_like(raw[name], bool) if marks is None else marks
        self.has_moved_samples = False

    def within(self, dim: str) -> np.ndarray:
        """The points of an axis that have measurements and lie in the checked window."""
        points = np.unique(self.raw[dim])
        low, high = self.predicted[dim].values[[0, -1]]
        return points[(low <= points) & (points <= high)]

    def profiles(self) -> list[Cut]:
        time, along, *others = dims(self.raw)
        times = self.within(time)
        if len(times) > FEW_FRAMES:
            done = self.predicted.notnull().any([along, *others])
            wanted = np.quantile(done[time][done], np.linspace(0.15, 1, CHOSEN))
            times = np.unique(_nearest(times, wanted))
        return [Cut(along, {time: moment} | self._strongest(others)) for moment in times]

    def series(self) -> list[Cut]:
        time, along, *others = dims(self.raw)
        if len(self.within(time)) <= FEW_FRAMES:
            return []
        space = [along, *others]
        if is_scattered(self.raw):
            sensors = np.unique(np.column_stack([self.raw[dim] for dim in space]), axis=0)
        else:
            sensors = self.within(along)[:, None] if not others else np.zeros((FEW_SENSORS + 1, 0))
        if len(sensors) <= FEW_SENSORS:
            return [Cut(time, dict(zip(space, sensor, strict=True))) for sensor in sensors]
        line = self._strongest(others)
        # Places that split the field's change over time into even shares.
        change = np.cumsum(self._change().sel(line, method="nearest").values)
        picks = np.searchsorted(change, change[-1] * (np.arange(CHOSEN) + 0.5) / CHOSEN)
        places = np.unique(_nearest(self.within(along), self.predicted[along].values[picks]))
        return [Cut(time, {along: place} | line) for place in places]

    def draw(self, axes: Axes, cut: Cut, part: Any) -> None:
        axis = self.raw[cut.along]
        points, values, outlying = self._samples(cut)
        inside = np.isin(points, self.within(cut.along))
        points, values, outlying = points[inside], part(values[inside]), outlying[inside]
        points, size = placed(axes.xaxis, axis, points), np.clip(40 / len(points) ** 0.5, 1.6, 4)
        axes.plot(
            points[~outlying], values[~outlying], "k.", ms=1.4 * size, mew=0, label="measured"
        )
        predicted, given = (part(_on(field, cut.at)) for field in (self.predicted, self.given))
        fine = placed(axes.xaxis, axis, self.predicted[cut.along].values)
        if np.isfinite(predicted).any():
            axes.plot(fine, predicted, color=BLUE, lw=size / 3 + 0.2, label="predicted")
        unpredicted = np.convolve(np.isnan(predicted), np.ones(3), "same") > 0
        if np.isfinite(given := np.where(unpredicted, given, np.nan)).any():
            axes.plot(fine, given, "--", color=GREY, lw=0.9, label="not predicted")
        if (outlying & np.isfinite(values)).any():
            axes.set_ylim(axes.get_ylim())
            axes.plot(
                points[outlying], values[outlying], "x", color=VERMILION, mew=0.7, label="outlier"
            )
        where = (f"{dim} = {value_text(at, self.raw[dim])}" for dim, at in cut.at.items())
        axes.set_title("\n".join(map(label, where)))

    def _change(self) -> xr.DataArray:
        """How much the data changes at each place, with less weight towards the edges.

        Next to an edge, whose values are given, any equation predicts well.
        """
        time, *space = dims(self.raw)
        change = abs(self.given - self.given.mean(time)).sum(time)
        for dim in space:
            change = change * xr.DataArray(np.hanning(change.sizes[dim]), dims=dim)
        return change

    def _strongest(self, axes: list[str]) -> dict[str, float]:
        """The measured point of these axes that is nearest to where the field changes most."""
        change = self._change()
        peak = change[np.unravel_index(change.values.argmax(), change.shape)]
        return {dim: _nearest(self.within(dim), peak[dim].values[None])[0] for dim in axes}

    def _samples(self, cut: Cut) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The places along the cut, the measured values, and which of them are outliers."""
        field = self.raw[self.name]
        if not is_scattered(self.raw):
            line, marks = (each.sel(cut.at, method="nearest") for each in (field, self.outlying))
            return line[cut.along].values, line.values, marks.values
        distance = sum(
            ((field[d].values - at) / np.ptp(field[d].values)) ** 2 for d, at in cut.at.items()
        )
        rows = np.flatnonzero(distance == 0)
        values = field.values[rows]
        if len(rows) < field.size / (2 * FEW_SENSORS):
            rows = np.argsort(distance)[: int(np.clip(NEAR_SHARE * field.size, *NEAR_LIMITS))]
            own = {dim: xr.DataArray(field[dim].values[rows]) for dim in dims(self.raw)}
            # Without this, the width of the band would look like noise.
            values = field.values[rows] + _on(self.given, {**own, **cut.at}) - _on(self.given, own)
            self.has_moved_samples = True
        return field[cut.along].values[rows], values, self.outlying.values[rows]


def line_pictures(
    raw: xr.Dataset, cleaned: xr.Dataset, check: RunCheck, of_run: str
) -> Iterator[Picture]:
    for name in check.predicted:
        comparison = Comparison(name, raw, cleaned, check)
        parts = real_parts(name, raw[name])
        kinds = [("profiles", comparison.profiles(), 3), ("series", comparison.series(), 2)]
        for kind, cuts, columns in kinds:
            if not cuts:
                continue
            comparison.has_moved_samples = False
            columns = CHOSEN if len(cuts) == CHOSEN else columns
            height = (1 if len(cuts) <= CHOSEN else 0.85 if columns == 3 else 0.6) * ROW_HEIGHT
            figure, grid = panels(len(cuts) * len(parts), columns, height, sharex=True)
            wanted = ((title, part, cut) for title, part in parts.items() for cut in cuts)
            entries: dict[str, Any] = {}
            for index, (axes, (title, part, cut)) in enumerate(zip(grid, wanted, strict=True)):
                comparison.draw(axes, cut, part)
                axes.set_ylabel(with_units(title, raw[name].attrs.get("units")))
                axes.xaxis.label.set_visible(index >= len(grid) - columns)
                entries |= {str(line.get_label()): line for line in axes.lines}
            figure.legend(
                list(entries.values()), list(entries), loc="outside upper center", ncols=4
            )
            caption = f"{name}{of_run} as measured, against its prediction, "
            caption += "at several times." if kind == "profiles" else "over time at fixed places."
            if "not predicted" in entries:
                caption += " Dashes are smoothed data, from which come the start and the edges."
            if restarts := len(check.measures["starts"]) - 1:
                caption += (
                    f" The prediction had {restarts} restart{'s' * (restarts > 1)} from the data."
                )
            if comparison.has_moved_samples:
                caption += (
                    " Dots are the nearest samples, moved onto each line along the fitted field."
                )
            yield Picture(f"{kind}_{name}", figure, caption)


def _nearest(points: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return points[np.abs(points[:, None] - wanted).argmin(axis=0)]


def _on(field: xr.DataArray, at: Mapping[str, Any]) -> np.ndarray:
    """Interpolated. Points of the grid are picked, as a missing neighbour would spoil them."""
    exact = {d: p for d, p in at.items() if not np.ndim(p) and p in field[d].values}
    rest = {dim: points for dim, points in at.items() if dim not in exact}
    return (field.sel(exact).interp(rest) if rest else field.sel(exact)).values
