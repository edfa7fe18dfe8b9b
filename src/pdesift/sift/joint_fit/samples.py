"""A run as a plain list of measurements, whether or not they form a grid."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import dims, scalars

# The most samples of a field, by the number of space dimensions. They bound the memory.
MAX_SAMPLES = {1: 500_000, 2: 100_000}
# No noise is taken to be under this share of a field's spread, which a spline could not match.
LEAST_NOISE = 2e-3


@dataclass
class Smoothing:
    """What the smoother learns of one field. The variance is in squares of the stated errors."""

    weights: np.ndarray
    variance: float
    # The effective number of parameters, and the cells along each axis that resolve them.
    freedom: float
    cells: np.ndarray


@dataclass(frozen=True)
class Samples:
    """One entry per measured value of any field."""

    dims: tuple[str, ...]
    scalars: dict[str, float]
    fields: tuple[str, ...]
    points: np.ndarray  # (axis, sample)
    field: np.ndarray  # an index into `fields`
    values: np.ndarray
    # The standard deviations that the user states or that the repair has learnt, or else ones.
    errors: np.ndarray
    # For each field: whether its errors are stated, and whether they are stated or learnt.
    stated: np.ndarray
    known: np.ndarray
    # Learnt errors overstate the noise where the field is quiet. Only this share of each field's
    # samples then counts as a test of the fit.
    telling: np.ndarray
    # The flat index of each value in its variable of the run.
    cells: np.ndarray
    # For each field: what the repair found out about its samples.
    notes: np.ndarray

    @staticmethod
    def of(run: xr.Dataset, fields: Sequence[str]) -> "Samples":
        """The values as measured, also where a repair has replaced them."""
        parts = []
        for index, name in enumerate(fields):
            variable = run.variables.get(f"{name}_measured", run.variables[name])
            error = run.variables.get(f"{name}_error", run.variables.get(f"{name}_growing_noise"))
            errors = np.ones(variable.shape) if error is None else error.values
            cells = np.flatnonzero(np.isfinite(variable.values) & np.isfinite(errors))
            _check(name, variable, len(cells), len(dims(run)) - 1)
            places = np.unravel_index(cells, variable.shape)
            axes = [run.variables[dim] for dim in dims(run)]
            at = [axis.values[places[variable.dims.index(axis.dims[0])]] for axis in axes]
            if not np.ptp(at, axis=1).all():
                raise InputError(f"{name} is measured at one time or place only: leave it out.")
            field, values = np.full(len(cells), index), variable.values[places]
            least = 0 if error is None else LEAST_NOISE * _spread(values)
            telling = 1.0 if error is None else error.attrs.get("telling_share", 1.0)
            note = (
                run[f"{name}_repaired"].attrs.get("note", "") if f"{name}_repaired" in run else ""
            )
            flags = (f"{name}_error" in run, error is not None, telling)
            parts.append((at, field, values, errors[places].clip(least), *flags, cells, note))
        return Samples(
            dims(run),
            scalars(run),
            tuple(fields),
            *(np.hstack(p) for p in zip(*parts, strict=True)),
        )

    def __len__(self) -> int:
        return len(self.values)

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum over each field's samples."""
        return np.bincount(self.field, values, len(self.fields))

    @cached_property
    def centres(self) -> np.ndarray:
        return np.array([np.median(self.values[self.field == i]) for i in range(len(self.fields))])

    @cached_property
    def spreads(self) -> np.ndarray:
        return np.array([_spread(self.values[self.field == i]) for i in range(len(self.fields))])

    @cached_property
    def least_variances(self) -> np.ndarray:
        """The noise is never taken to be less than its known size."""
        return np.where(self.known, 1, (LEAST_NOISE * self.spreads) ** 2)


def _spread(values: np.ndarray) -> float:
    """The standard deviation, cut so that gross outliers do not set it."""
    return float(values.clip(*np.quantile(values, [0.05, 0.95])).std() or values.std() or 1)


def _check(name: str, variable: xr.Variable, count: int, space: int) -> None:
    needs = "Few or scattered samples need the joint fit, which takes"
    if space not in MAX_SAMPLES:
        raise InputError(f"{needs} one or two space axes: give a full grid, or one plane of it.")
    if np.iscomplexobj(variable):
        raise InputError(f"{needs} real fields: give the real and imaginary parts of {name} apart.")
    if count > MAX_SAMPLES[space]:
        raise InputError(
            f"{needs} at most {MAX_SAMPLES[space]:,} values of a field, and {name} has {count:,}: "
            "use a part of the data, or averages of neighbouring samples."
        )
    if not count:
        raise InputError(f"{name} has no value with a stated error: check `errors`.")
