"""Find the partial differential equation behind data corrupted by outliers and noise."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pdesift.api.density import discover_density as discover_density
    from pdesift.api.discovery import Discovery as Discovery
    from pdesift.api.discovery import discover as discover
    from pdesift.api.fitting import fit as fit
    from pdesift.api.loading import load as load
    from pdesift.api.repairing.layouts import repair as repair
    from pdesift.core.errors import InputError as InputError
    from pdesift.dynamics.simulation.corruption import corrupt as corrupt
    from pdesift.dynamics.simulation.simulate import simulate as simulate
    from pdesift.reading.files import read as read
else:
    # Loaded on first use, so that `pdesift --help` and each workflow job import only what they
    # need. Type checkers must not see this `__getattr__`, or they would accept any name.
    _HOMES = {
        "discover_density": "pdesift.api.density",
        "Discovery": "pdesift.api.discovery",
        "discover": "pdesift.api.discovery",
        "fit": "pdesift.api.fitting",
        "load": "pdesift.api.loading",
        "repair": "pdesift.api.repairing.layouts",
        "InputError": "pdesift.core.errors",
        "corrupt": "pdesift.dynamics.simulation.corruption",
        "simulate": "pdesift.dynamics.simulation.simulate",
        "read": "pdesift.reading.files",
    }
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'pdesift' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
