"""Clean a run with the cleaner of a given name."""

from typing import Any

import xarray as xr

from pdesift.core.plugins import load, settings_of
from pdesift.core.storage import record


def denoise(run: xr.Dataset, /, cleaner: str, **options: Any) -> xr.Dataset:
    """The run with its fields cleaned by `cleaning/<cleaner>.py`, plus its diagnostics."""
    clean = load("pdesift.cleaning", cleaner, "clean")
    settings = settings_of(clean, options)
    return record(clean(run, **settings), "settings", denoise={"cleaner": cleaner, **settings})
