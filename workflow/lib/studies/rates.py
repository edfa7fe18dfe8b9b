"""The paper's outliers in Ut: added to the derivative of the field as a method has cleaned it."""

from collections.abc import Mapping
from typing import Any

import xarray as xr

from pdesift.core.plugins import load
from pdesift.core.runs import dims
from pdesift.core.storage import record, recorded
from pdesift.core.terms import Variable
from pdesift.stages import PACKAGES


def split_rate_outliers(run: xr.Dataset) -> tuple[xr.Dataset, xr.Dataset]:
    """What a method may see of a corrupted run, and the stored outliers, which it may not."""
    stored = [name for name, variable in run.data_vars.items() if "rate_of" in variable.attrs]
    return run.drop_vars(stored), run[stored]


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
    differentiate = load(PACKAGES, options.pop("form"), "time_derivative")
    run = cleaned.copy()
    for added in outliers.data_vars.values():
        field = added.attrs["rate_of"]
        rate = differentiate(cleaned, field, **options).values + added.values
        run[str(Variable(field, dims(cleaned)[:1]))] = (added.dims, rate, {"role": "rate"})
    run = record(run, "settings", corrupt=recorded(outliers, "settings")["corrupt"])
    # A cleaner that looks after measured rates ran before this one existed.
    if any(str(name).endswith("_repaired") for name in cleaned.data_vars):
        run = load(PACKAGES, "repair", "clean_rates")(run)
    return run
