"""Load the cells of a planned run, mask them, and keep only the part that holds values."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import limits
from pdesift.reading.axes.coverage import fills_grid
from pdesift.reading.fields.interpolation import measured_points
from pdesift.reading.fields.masks import masked_cells, zeroed_obstacle
from pdesift.reading.fields.measurement_errors import check_errors
from pdesift.reading.fields.run_plan import RunPlan
from pdesift.reading.fields.scalars import Scalar
from pdesift.reading.fields.values import is_flat, load, tidy_values
from pdesift.reading.notes import as_attrs, listed


@dataclass(eq=False)
class LoadedRun:
    """The values have the plan's shape, or length 1 along a dimension that they lack."""

    plan: RunPlan
    values: dict[str, np.ndarray]

    @staticmethod
    def of(plan: RunPlan) -> "LoadedRun":
        dims, notes = plan.dims, plan.notes
        values = {
            name: tidy_values(name, load(member.variable, dims), notes)
            for name, member in plan.members.items()
        }
        run = LoadedRun(plan, values)

        def blank(holes: np.ndarray | None) -> None:
            for name, member in plan.members.items():
                if holes is not None and member.role in ("field", "rate"):
                    values[name] = np.where(holes, np.nan, values[name])

        flagged = [t.holds(load(v, dims)) for t, v in plan.tests if v is not None]
        for test, variable in plan.tests:
            for field in run.fields if variable is None else ():
                values[field] = np.where(test.holds(values[field]), np.nan, values[field])
        for holes in flagged:
            blank(holes)
        for name, mask in plan.masks.items():
            blank(masked_cells(name, load(mask, dims), [values[f] for f in run.fields], notes))
        # In a few frames, a region that the field has yet to reach looks like an obstacle.
        if not plan.scattered and min(plan.shape) >= limits.LONG_AXIS:
            blank(zeroed_obstacle([values[field] for field in run.fields], notes))
        for name, member in plan.members.items():
            if member.role == "error":
                field = name.removesuffix("_error")
                check_errors(field, values[field], values[name])
        return run

    @property
    def fields(self) -> list[str]:
        return [name for name, member in self.plan.members.items() if member.role == "field"]

    def scalars(self) -> dict[str, Scalar]:
        """The plan's, and the variables that hold one real value all over, as a column may."""
        level = {
            name: Scalar.of(float(np.nanmax(values)), member.variable)
            for name, member in self.plan.members.items()
            if member.role in ("field", "input") and name.isidentifier() and len(self.values) > 1
            if np.isrealobj(values := self.values[name]) and is_flat(values)
            if not np.isnan(values).all()
        }
        return self.plan.scalars | level

    def with_scalars(self, names: Collection[str]) -> "LoadedRun":
        """With these of `scalars` as its only ones, and no longer among its variables."""
        found = self.scalars() if names else {}
        scalars = {name: found[name] for name in names if name in found}
        members = {name: m for name, m in self.plan.members.items() if name not in scalars}
        plan = replace(self.plan, members=members, scalars=scalars)
        return LoadedRun(plan, {name: self.values[name] for name in members})

    def present(self) -> np.ndarray:
        """Where any field has a value."""
        missing = np.isnan(self.values[self.fields[0]])
        for field in self.fields[1:]:
            missing &= np.isnan(self.values[field])
        return ~missing

    def lack_of_signal(self) -> str | None:
        """Why no field of this run can have an equation, if that is so."""
        if not all(is_flat(self.values[field]) for field in self.fields):
            return None
        cause = "constant" if self.present().any() else "all NaN or fill values"
        return f"{listed(self.fields)} {'is' if len(self.fields) == 1 else 'are'} {cause}"

    def checked_count(self) -> int:
        """The number of samples, if they are at enough times and places."""
        present, plan = self.present(), self.plan
        for index, axis in enumerate(plan.axes):
            if plan.scattered:
                count = len(np.unique(axis.points[present]))
            else:
                count = int(_filled(present, index).sum())
            if count < (least := limits.MIN_PLACES if index else limits.MIN_TIMES):
                kind = "place" if index else "time"
                raise too_small(
                    f"{listed(self.fields)} has values at {count} {kind}{'s' * (count != 1)} "
                    f"along {axis.name}",
                    least,
                )
        return int(np.count_nonzero(present))

    def cropped(self, noted: bool = True) -> "LoadedRun":
        """Without the samples, or the slices at either end of an axis, that hold no value."""
        present, plan = self.present(), self.plan
        if present.all():
            return self
        if plan.scattered:
            return self.as_samples()
        window = []
        for index, axis in enumerate(plan.axes):
            filled = np.flatnonzero(_filled(present, index))
            window.append(slice(filled[0], filled[-1] + 1))
            if noted and (empty := len(axis) - (filled[-1] + 1 - filled[0])):
                plan.notes.append(
                    f"Cropped the empty ends of {axis.name}: {empty} of {len(axis)} points."
                )
        return self._part(window)

    def uninterpolated(self, roles: dict[str, str]) -> "LoadedRun":
        """Without the points that were only interpolated from the others."""
        run = self
        for index, axis in enumerate(() if self.plan.scattered else self.plan.axes):
            fields = [run.values[name] for name, role in roles.items() if role == "field"]
            whole = [values for values in fields if values.shape == run.plan.shape]
            if whole and (found := measured_points(whole, index, axis, self.plan.notes)):
                kept, points = found
                run = run._part([kept if own is axis else slice(None) for own in self.plan.axes])
                axes = list(run.plan.axes)
                axes[index] = replace(axes[index], points=points)
                run = LoadedRun(replace(run.plan, axes=axes), run.values)
        return run

    def _part(self, window: Sequence[slice | np.ndarray]) -> "LoadedRun":
        values = {
            name: array[
                tuple(w if n > 1 else slice(None) for w, n in zip(window, array.shape, strict=True))
            ]
            for name, array in self.values.items()
        }
        return LoadedRun(self.plan.part(tuple(window)), values)

    def fills_grid(self) -> bool:
        return not self.plan.scattered and fills_grid(self.present())

    def as_samples(self) -> "LoadedRun":
        """The cells that hold a value, as scattered samples."""
        plan, cells = self.plan, np.nonzero(self.present())
        picks = cells * len(plan.axes) if plan.scattered else cells
        axes = [axis.part(pick) for axis, pick in zip(plan.axes, picks, strict=True)]
        values = {n: np.broadcast_to(v, plan.shape)[cells] for n, v in self.values.items()}
        return LoadedRun(replace(plan, axes=axes, scattered=True), values)

    def to_dataset(self, roles: dict[str, str]) -> xr.Dataset:
        plan = self.plan
        dims = tuple(dim.name for dim in plan.dims)
        variables: dict[str, tuple] = {}
        for name, role in roles.items():
            stored, values = plan.members[name].variable.attrs, self.values[name]
            attrs = {key: stored[key] for key in ("units", "long_name") if key in stored}
            values = values if values.shape == plan.shape else np.broadcast_to(values, plan.shape)
            variables[name] = (dims, np.ascontiguousarray(values), attrs | {"role": role})
        for name, scalar in plan.scalars.items():
            variables[name] = ((), scalar.value, scalar.attrs | {"role": "scalar"})
        coords = {
            axis.name: (dims, axis.points, axis.attrs | {"axis_number": number})
            if plan.scattered
            else (axis.name, axis.points, axis.attrs)
            for number, axis in enumerate(plan.axes)
        }
        return xr.Dataset(variables, coords, as_attrs(plan.notes))


def too_small(cause: str, least: int) -> InputError:
    return InputError(
        f"The data is too small for any answer: {cause}, and at least {least} are needed. Give a "
        "finer or longer record."
    )


def _filled(present: np.ndarray, axis: int) -> np.ndarray:
    return np.asarray(present.any(axis=tuple(i for i in range(present.ndim) if i != axis)))
