"""The check of the simulated wake against experiment: how often it sheds a vortex."""

import numpy as np
import xarray as xr

# On the centre line, three diameters downstream.
PROBE = {"x": 3.0, "y": 0.0}


def strouhal_number(run: xr.Dataset) -> float:
    """The frequency of the cross-stream velocity at `PROBE`; NaN without one whole period."""
    v, t = run.v.sel(PROBE, method="nearest").values, run.t.values
    before = np.flatnonzero((v[:-1] < 0) & (v[1:] >= 0))
    crossings = t[before] - v[before] * np.diff(t)[before] / np.diff(v)[before]
    return float((len(crossings) - 1) / np.ptp(crossings)) if len(crossings) > 1 else np.nan
