"""Find a model, cleaner, library form or solver by the name of its file.

Only the named module is imported, so an edit to one reruns only the workflow jobs that use it.
"""

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from pdesift.core.errors import InputError


def available(package: str, attribute: str) -> list[str]:
    """The modules of a package that define `attribute`."""
    found = pkgutil.iter_modules(import_module(package).__path__)
    return [m.name for m in found if hasattr(import_module(f"{package}.{m.name}"), attribute)]


def load(package: str, name: str, attribute: str) -> Any:
    exists = str(name).isidentifier() and find_spec(f"{package}.{name}")
    if not exists or not hasattr(import_module(f"{package}.{name}"), attribute):
        choices = ", ".join(available(package, attribute))
        raise InputError(f"Unknown name {name!r}: choose one of {choices}.")
    return getattr(import_module(f"{package}.{name}"), attribute)


def settings_of(function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The function's keyword-only defaults, updated by those `options` that are not None."""
    parameters = inspect.signature(function).parameters.values()
    defaults = {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}
    if unknown := sorted(set(options) - set(defaults)):
        name = function.__module__.rpartition(".")[2]
        known = f"its settings are {', '.join(defaults)}" if defaults else "it takes none"
        raise InputError(f"{name} has no setting {unknown[0]!r}: {known}.")
    return defaults | {name: value for name, value in options.items() if value is not None}
