"""The Python API: `discover` and its result.

Exports, figures and the check are imported where they are used: loading them takes longer than
a discovery does.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Unpack

import xarray as xr

from pdesift.api.inputs import Source, open_runs
from pdesift.core import storage
from pdesift.core.errors import InputError
from pdesift.core.result import Result
from pdesift.core.search import Search
from pdesift.core.storage import PathLike
from pdesift.pipeline import Pipeline, Settings
from pdesift.reading.notes import notes_of
from pdesift.reading.options import ReadOptions
from pdesift.report.units import with_units

if TYPE_CHECKING:
    import sympy

    from pdesift.dynamics.prediction.check import Check


@dataclass(repr=False)
class Discovery(Result):
    """A result together with the data that it was found in."""

    runs: list[xr.Dataset] = field(default_factory=list, compare=False)
    cleaned: list[xr.Dataset] = field(default_factory=list, compare=False)
    # Set by `check`.
    prediction: "Check | None" = field(default=None, compare=False)

    @staticmethod
    def of(
        result: Result, runs: Sequence[xr.Dataset], cleaned: Sequence[xr.Dataset]
    ) -> "Discovery":
        """Join a result to its raw and cleaned runs, adding their units and the readers' notes."""
        read = [note for run in runs for note in notes_of(run)]
        own = {f.name: getattr(result, f.name) for f in fields(Result)}
        own["notes"] = list(dict.fromkeys([*read, *result.notes]))
        own["equations"] = with_units(result.equations, runs[0])
        return Discovery(**own, runs=list(runs), cleaned=list(cleaned))

    def check(
        self, data: Source | Sequence[Source] | None = None, **reading: Unpack[ReadOptions]
    ) -> "Check":
        """Integrate the equations and judge how well they predict `data`, by default their own."""
        from pdesift.api.checking import check_on, prepared

        if data is not None:
            return check_on(self.equations, prepared(self, open_runs(data, **reading)))
        if self.prediction is None:
            self.prediction = check_on(self.equations, self._own_data())
        return self.prediction

    def _own_data(self) -> list[xr.Dataset]:
        if not self.cleaned:
            raise InputError("A loaded result has no data of its own: give some to `check`.")
        return self.cleaned

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. It has the key `check` once `check` or `report` has run."""
        checked = {"check": self.prediction.to_dict()} if self.prediction else {}
        return super().to_dict() | checked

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

        _saved(page(self, self.runs, self._own_data(), self.check()), path)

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
    - `vary`: the axis along which the coefficients vary.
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
    runs = open_runs(data, **reading)
    result, cleaned = pipeline.run(runs, search)
    discovery = Discovery.of(result, runs, cleaned)
    if check:
        discovery.check()
    return discovery


def _saved(text: str, path: PathLike | None) -> str:
    if path is not None:
        storage.write_text(text + "\n", path)
    return text
