"""Build the library of candidate terms in the form of a given name."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import xarray as xr

from pdesift.core.plugins import load, settings_of
from pdesift.core.search import Search
from pdesift.core.storage import record, recorded


def build_library(
    runs: Sequence[xr.Dataset], search: Search, /, form: str, **options: Any
) -> xr.Dataset:
    """All that a solver needs to know of these cleaned runs, as `library/<form>.py` lays it out."""
    build = load("pdesift.library", form, "build")
    settings = settings_of(build, options)
    return record(
        build(runs, search, **settings),
        "settings",
        **recorded(runs[0], "settings"),
        library={"form": form, **settings},
        search=asdict(search),
    )
