"""Find a model, cleaner, library form or solver by the name of its file.

Only the named module is imported, so an edit to one reruns only the workflow jobs that use it.
"""

import inspect
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from pdesift.core.errors import InputError


def available(packages: Sequence[str], attribute: str) -> list[str]:
    """The modules of these packages that define `attribute`."""
    return sorted(
        module.name
        for package in packages
        for module in pkgutil.iter_modules(import_module(package).__path__)
        if hasattr(import_module(f"{package}.{module.name}"), attribute)
    )


def locate(packages: Sequence[str], name: str) -> str | None:
    """The full name of the module `name` in one of these packages, without importing it."""
    paths = (f"{package}.{name}" for package in packages if str(name).isidentifier())
    return next((path for path in paths if find_spec(path)), None)


def load(packages: Sequence[str], name: str, attribute: str) -> Any:
    path = locate(packages, name)
    if not path or not hasattr(import_module(path), attribute):
        choices = ", ".join(available(packages, attribute))
        raise InputError(f"Unknown name {name!r}: choose one of {choices}.")
    return getattr(import_module(path), attribute)


def settings_of(function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The function's keyword-only defaults, updated by those `options` that are not None."""
    defaults = inspect.unwrap(function).__kwdefaults__ or {}
    if unknown := sorted(set(options) - set(defaults)):
        name = function.__module__.rpartition(".")[2]
        known = f"its settings are {', '.join(defaults)}" if defaults else "it takes none"
        raise InputError(f"{name} has no setting {unknown[0]!r}: {known}.")
    return defaults | {name: value for name, value in options.items() if value is not None}
