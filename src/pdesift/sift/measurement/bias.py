"""Noise that cannot be negative lifts a dark field. The fits take that off, and repair does not."""

import numpy as np
import xarray as xr

from pdesift.sift.measurement.limits import cut_off_noise
from pdesift.sift.measurement.magnitudes import noise_floor


def find_bias(values: np.ndarray) -> tuple[np.ndarray, str] | None:
    """By how much each cell reads too high, and what the noise is."""
    for find, cause in ((cut_off_noise, "cut off at zero"), (noise_floor, "that of a magnitude")):
        if (excess := find(values)) is not None:
            return excess, cause
    return None


def unbiased(run: xr.Dataset, name: str) -> np.ndarray:
    values, bias = run.variables[name].values, run.variables.get(f"{name}_dark_excess")
    return values if bias is None else values - bias.values
