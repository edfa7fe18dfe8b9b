"""Turn a user's xarray objects into tidy runs."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

Data = xr.DataArray | xr.Dataset


def as_runs(
    data: Data | Sequence[Data], *, var: Sequence[str] | None = None, time: str | None = None
) -> list[xr.Dataset]:
    """One tidy run per DataArray or Dataset."""
    runs = []
    for item in [data] if isinstance(data, Data) else data:
        run = item.to_dataset(name=item.name or "u") if isinstance(item, xr.DataArray) else item
        run = run[list(var)] if var else run
        first = time or ("t" if "t" in run.dims else "time")
        run = run.transpose(first, *sorted(str(d) for d in run.dims if d != first))
        for name, values in run.data_vars.items():
            if np.iscomplexobj(values) and abs(values.imag).max() < 1e-5 * abs(values).max():
                run = run.assign({name: values.real})
        runs.append(run.map(lambda v: v.copy(data=np.ascontiguousarray(v)), keep_attrs=True))
    return runs
