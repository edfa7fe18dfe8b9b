"""The Python API: `discover` and its result.

Exports, figures and the check are imported where they are used: loading them takes longer than
a discovery does.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import xarray as xr

from pdesift.api.inputs import Source, opened, origin_of
from pdesift.core import storage
from pdesift.core.errors import InputError
from pdesift.core.geometry import Geometry
from pdesift.core.origin import Origin
from pdesift.core.result import Result
from pdesift.core.search import Search
from pdesift.core.storage import PathLike
from pdesift.pipeline import Pipeline, Settings
from pdesift.reading.fields.interpolation import naming_dropped_points
from pdesift.reading.notes import notes_of
from pdesift.reading.options import ReadOptions
from pdesift.reading.to_runs import tidy, tidy_runs
from pdesift.report.units import with_units
from pdesift.stages import denoise

if TYPE_CHECKING:
    import sympy
    from matplotlib.figure import Figure

    from pdesift.core.formulas import Formulas
    from pdesift.dynamics.boundaries import Boundary
    from pdesift.dynamics.prediction.check import Check
    from pdesift.report.evidence.parts import Parts


@dataclass(repr=False)
class Discovery(Result):
    """A result together with the data that it was found in."""

    runs: list[xr.Dataset] = field(default_factory=list, compare=False)
    cleaned: list[xr.Dataset] = field(default_factory=list, compare=False)
    # The date from which time counts, if the data has dates.
    start_date: str | None = None
    # Curvature is part of the terms, so other data has to be read alike.
    geometry: Geometry = Geometry(())
    # Set by `check`.
    prediction: "Check | None" = field(default=None, compare=False)
    origin: Origin = field(default=Origin(), compare=False)
    # The equations as they were given to `fit`.
    formulas: "Formulas | None" = field(default=None, compare=False)
    _parts: "Parts | None" = field(default=None, compare=False, init=False)

    @staticmethod
    def of(
        result: Result,
        runs: Sequence[xr.Dataset],
        cleaned: Sequence[xr.Dataset],
        origin: Origin | None = None,
    ) -> "Discovery":
        """Join a result to its raw and cleaned runs, adding their units and the readers' notes."""
        read = [note for run in runs for note in notes_of(run)]
        own = {f.name: getattr(result, f.name) for f in fields(Result)}
        own["notes"] = list(dict.fromkeys([*read, *result.notes]))
        own["equations"] = with_units(result.equations, runs[0])
        own["start_date"] = runs[0][result.dims[0]].attrs.get("start_date")
        own["geometry"] = Geometry.of(runs[0])
        return Discovery(**own, runs=list(runs), cleaned=list(cleaned), origin=origin or Origin())

    def with_data(
        self, data: Source | Sequence[Source], **reading: Unpack[ReadOptions]
    ) -> "Discovery":
        """The same equations beside other data, for `check`, `report` and `figures`."""
        from pdesift.api.matching import matched, needed_scalars, suited

        options = suited(self, self.geometry, reading)
        runs = tidy_runs(opened(data, options), options, needed=needed_scalars(self))
        runs = [matched(self, self.start_date, run) for run in runs]
        cleaned = [denoise(run, "repair") for run in runs]
        call = origin_of(f"{self.origin.command or 'result'}.with_data", data, reading)
        origin = Origin(call.command, (*self.origin.files, *call.files), fitted_elsewhere=True)
        return replace(self, runs=runs, cleaned=cleaned, prediction=None, origin=origin)

    def check(
        self, data: Source | Sequence[Source] | None = None, **reading: Unpack[ReadOptions]
    ) -> "Check":
        """Integrate the equations and judge how well they predict `data`, by default their own."""
        from pdesift.api.checking import check_on

        if data is not None:
            return self.with_data(data, **reading).check()
        if reading:
            raise InputError(f"`{min(reading)}` says how to read data: give that data too.")
        if self.prediction is None:
            self.prediction = check_on(self.equations, self._own_data())
            if self.prediction.failed and not self.origin.fitted_elsewhere:
                self.doubt("it fails to predict the data that it was fitted to")
        return self.prediction

    def predict(
        self,
        start: Source | Sequence[Source],
        t: Any = None,
        boundary: "Boundary" = "periodic",
        *,
        frames: int = 101,
        **reading: Unpack[ReadOptions],
    ) -> xr.Dataset:
        """Integrate the equations from `start`, and return the fields at the times `t`.

        - `start`: one frame, or a run, whose first frame is taken. It also holds any given inputs,
          and for an equation of second order the rate, such as `u_t`.
        - `t`: numbers or dates; by default the times of the run. A single one is the end of
          `frames` even times. A start that states no time lies at the first of them.
        - `boundary`: `"periodic"`, `"fixed"` at the start's values, `"no-flux"`, `"measured"` to
          follow the run, or the number to hold the edge at. A pair is for the lower and the upper
          end, and a dict gives each axis its own.
        - `reading`: options such as `scalars={"nu": 0.1}`, for a number that the equations hold.

        `attrs["notes"]` says what was assumed. Raises `InputError` for what it refuses.
        """
        from pdesift.api.matching import suited
        from pdesift.api.predicting import prediction

        options = suited(self, self.geometry, reading)
        return prediction(self, self.start_date, start, t, boundary, frames, options)

    def _own_data(self) -> list[xr.Dataset]:
        if not self.cleaned:
            raise InputError(
                "A loaded result has no data of its own: give some to `check` or `with_data`."
            )
        return self.cleaned

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. It has the key `check` once `check` or `report` has run."""
        dated = {"start_date": self.start_date} if self.start_date else {}
        checked = {"check": self.prediction.to_dict()} if self.prediction else {}
        curved = {"geometry": self.geometry.to_dict()} if self.geometry.curved else {}
        return super().to_dict() | dated | curved | checked

    def to_json(self, path: PathLike | None = None) -> str:
        """`to_dict` as text, which is also written to `path` if there is one."""
        return _saved(json.dumps(self.to_dict(), indent=2, allow_nan=False), path)

    def to_latex(self, path: PathLike | None = None) -> str:
        """The equations in LaTeX's maths mode, also written to `path` if there is one."""
        from pdesift.report.exports import as_latex

        return _saved(as_latex(self), path)

    def to_sympy(self) -> "list[sympy.Eq]":
        """One SymPy equation per equation."""
        from pdesift.report.symbolic import as_sympy

        return as_sympy(self)

    def to_netcdf(self, path: PathLike) -> None:
        """Write the coefficients, their errors and units, with `to_dict` as an attribute."""
        from pdesift.report.exports import as_dataset

        storage.write(as_dataset(self, self.to_dict()), path)

    def report(self, path: PathLike) -> None:
        """Check the equations and write one self-contained HTML page."""
        from pdesift.report.html.page import page

        _saved(page(self, *self._evidence(), self.origin), path)

    def figures(self) -> "dict[str, Figure]":
        """The report's figures by name, as Matplotlib's objects, to change or to save."""
        from pdesift.report.pictures.collection import all_pictures

        sections = all_pictures(self, *self._evidence()).values()
        return {picture.name: picture.figure for section in sections for picture in section}

    def save_figures(self, folder: PathLike, format: str = "pdf") -> list[Path]:
        """Save each of `figures` in a folder, as `"pdf"`, `"svg"` or `"png"`."""
        writers = self._figure_writers(Path(folder), format)
        storage.write_all(writers, Path(folder))
        return list(writers)

    def _figure_writers(self, folder: Path, format: str) -> dict[Path, Callable[[Path], object]]:
        from pdesift.report.pictures.drawing import FORMATS, save

        if format not in FORMATS:
            raise InputError(f"Unknown format {format!r}: choose {', '.join(FORMATS)}.")
        return {
            folder / f"{name}.{format}": partial(save, figure)
            for name, figure in self.figures().items()
        }

    def _evidence(self) -> "tuple[list[xr.Dataset], list[xr.Dataset], Check, Parts]":
        from pdesift.report.evidence.parts import fit_parts

        if self._parts is None:
            self._parts = fit_parts(self, self.formulas, self.runs, self._own_data())
        return self.runs, self.cleaned, self.check(), self._parts

    def __str__(self) -> str:
        from pdesift.report.summary import summary

        return summary(self, self.runs, self.prediction.message if self.prediction else "")

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from pdesift.report.html.fragment import fragment

        return fragment(self, self.runs, self.prediction.message if self.prediction else "")


def discover(
    data: Source | Sequence[Source],
    method: str = "sift",
    lhs: str | None = None,
    vary: str | None = None,
    *,
    degree: int = Search.degree,
    order: int = Search.order,
    terms: Sequence[str] | None = None,
    extra: Sequence[str] = (),
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    settings: Settings | None = None,
    check: bool = False,
    **reading: Unpack[ReadOptions],
) -> Discovery:
    """Find the equations behind `data`.

    - `data`: a DataArray, a Dataset of several fields, a DataFrame with a column per coordinate
      and field, or a file's path. A list of them is several runs of one system.
    - `lhs`: the one equation to find, such as `"u_tt"`; other fields are then given inputs. By
      default, the first time derivative of each field.
    - `vary`: what the coefficients vary with: an axis, two as in `"x,t"`, or a field.
    - `degree`, `order`: the highest power and derivative among the default terms.
    - `terms` replaces the default terms, `extra` adds to them, `include` forces terms in and
      `exclude` leaves them out. `"v_t: u*v"` holds for one equation only.
    - `settings`: options by stage, such as `{"library": {"space": "spectral"}}`.
    - `check`: also integrate the equations and judge their prediction.
    - `reading`: options such as `var`, `dims`, `time` and `spacing`; see `ReadOptions`.

    Raises `InputError` for data or options that it refuses.
    """
    search = Search(lhs, vary, degree, order, terms, extra, include, exclude)
    pipeline = Pipeline(method, settings)  # Refuses a misspelt name before a long read.
    runs, large = tidy(opened(data, reading), reading)
    with naming_dropped_points(runs):
        result, cleaned = pipeline.run(runs, search)
    if large:
        from pdesift.api.every_block import discovered_in_all

        result, runs, cleaned = discovered_in_all((result, runs, cleaned), large, pipeline, search)
    arguments = {"method": method, **vars(search), "settings": settings, **reading}
    discovery = Discovery.of(result, runs, cleaned, origin_of("pdesift.discover", data, arguments))
    if check:
        discovery.check()
    return discovery


def _saved(text: str, path: PathLike | None) -> str:
    if path is not None:
        storage.write_text(text + "\n", path)
    return text
