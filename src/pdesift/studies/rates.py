"""The paper's outliers in Ut: added to the derivative of the field as a method has cleaned it."""

from collections.abc import Mapping
from typing import Any

import xarray as xr

from pdesift.core.plugins import load
from pdesift.core.storage import record, recorded
from pdesift.simulation.corruption import RATE_SUFFIX


def with_corrupted_rates(
    cleaned: xr.Dataset, outliers: xr.Dataset, library_options: Mapping[str, Any]
) -> xr.Dataset:
    """The cleaned run, with a measured rate for each set in `outliers`.

    The library form takes the time derivative in its own way, and the stored set is added. From
    there on the method sees only what a user with a measured `u_t` would give it.
    """
    if not outliers.data_vars:
        return cleaned
    options = dict(library_options)
    differentiate = load("pdesift.library", options.pop("form"), "time_derivative")
    run = cleaned.copy()
    for label, added in outliers.data_vars.items():
        rate = differentiate(cleaned, added.attrs["field"], **options).values + added.values
        run[str(label).removesuffix(RATE_SUFFIX)] = (added.dims, rate, {"role": "rate"})
    run = record(run, "settings", corrupt=recorded(outliers, "settings")["corrupt"])
    # A cleaner that looks after measured rates ran before this one existed.
    if recorded(cleaned, "settings").get("denoise", {}).get("cleaner") == "repair":
        run = load("pdesift.cleaning", "repair", "clean_rates")(run)
    return run
