"""What passes from the library stage to the regression stage."""

from typing import Protocol

import xarray as xr


class Library(Protocol):
    """The candidate terms, evaluated on the data. Each library form has a class of its own.

    The form's module also has `from_dataset`, which undoes `to_dataset`.
    """

    def to_dataset(self) -> xr.Dataset:
        """The library in a form that a netCDF file can hold."""
        ...
