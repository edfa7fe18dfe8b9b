"""Find the partial differential equation behind data corrupted by outliers and noise."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that `pdesift --help` and each workflow job import only what they need.
_HOMES = {
    "discover": "pdesift.discovery",
    "discover_density": "pdesift.density.discovery",
    "Discovery": "pdesift.discovery",
    "repair": "pdesift.repairing",
    "read": "pdesift.reading.files",
    "simulate": "pdesift.simulation.stage",
    "corrupt": "pdesift.simulation.corruption",
    "InputError": "pdesift.core.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pdesift' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
