"""The three stages of every method. Each calls one function in a module that is given by name.

The module `rpca` is `classic/rpca.py`, and `weak` is `sift/weak.py`. Its settings are the
keyword-only arguments of that function, and their defaults live in its signature alone.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import xarray as xr

from pdesift.core.library import Library
from pdesift.core.plugins import load, settings_of
from pdesift.core.result import Result
from pdesift.core.search import Search

PACKAGES = ("pdesift.sift", "pdesift.classic")


class Stage(NamedTuple):
    # The option that names the stage's module, and the function that the module must have.
    key: str
    function: str

    def load(self, module: str) -> Callable[..., Any]:
        return load(PACKAGES, module, self.function)

    def settings(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options, with every default spelt out. Refuses an unknown module or setting."""
        given = dict(options)
        module = given.pop(self.key)
        return {self.key: module, **settings_of(self.load(module), given)}

    def run(self, module: str, *data: Any, **options: Any) -> Any:
        function = self.load(module)
        return function(*data, **settings_of(function, options))


STAGES = {
    "denoise": Stage("cleaner", "clean"),
    "library": Stage("form", "build"),
    "regress": Stage("solver", "solve"),
}


def denoise(run: xr.Dataset, /, cleaner: str, **options: Any) -> xr.Dataset:
    """The run with its fields cleaned, plus the cleaner's diagnostics."""
    return STAGES["denoise"].run(cleaner, run, **options)


def build_library(
    runs: Sequence[xr.Dataset], search: Search, /, form: str, **options: Any
) -> Library:
    """All that a solver needs to know of these cleaned runs."""
    return STAGES["library"].run(form, runs, search, **options)


def regress(library: Library, /, solver: str, **options: Any) -> Result:
    """The equations that the solver finds in a library."""
    return STAGES["regress"].run(solver, library, **options)


def library_from_dataset(dataset: xr.Dataset, form: str) -> Library:
    """A library of this form, from what its `to_dataset` gave."""
    return load(PACKAGES, form, "from_dataset")(dataset)
