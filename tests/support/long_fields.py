"""Exact solutions on a long line, for the tests of data that is read in blocks."""

import dask.array
import numpy as np
import xarray as xr

T = xr.DataArray(0.02 * np.arange(120), dims="t")
X = xr.DataArray(0.05 * np.arange(4000), dims="x")
DRIFT = {"u_x": -0.4, "u_xx": 0.02}


def _on_grid(values):
    return values.transpose("t", "x").assign_coords(t=T, x=X).rename("u")


def ripples(drift=0.4, diffusion=0.02):
    """Fill the whole line. With a complex `diffusion`, so is the field."""
    k = xr.DataArray([1.3, 2.9, 4.1, 5.7], dims="k")
    field = np.exp(1j * k * (X + k - drift * T) - diffusion * k**2 * T).sum("k")
    return _on_grid(field if np.iscomplexobj(diffusion) else field.real)


def pulses(place):
    """Solve `DRIFT`, and are all but zero outside 1% of the line."""

    def pulse(shift, variance):
        grown = variance + 0.04 * T
        return np.sqrt(variance / grown) * np.exp(-((X - place - shift - 0.4 * T) ** 2) / 2 / grown)

    return _on_grid(pulse(0, 0.02) - 0.7 * pulse(0.35, 0.01))


def watched(field, reads):
    """Backed by Dask, through an array that appends the size of each read to `reads`."""

    class Store:
        shape, dtype, ndim = field.shape, field.dtype, field.ndim

        def __getitem__(self, key):
            reads.append(field.values[key].size)
            return field.values[key]

    return field.copy(data=dask.array.from_array(Store(), chunks=(60, 250), name=False))
