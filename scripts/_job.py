"""What every script shares. Import it first: it pauses garbage collection until `job` starts.

The collector would walk the libraries' objects again and again while they load, and once more at
exit. That is a third of a short job's time.
"""

import gc
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from pdesift.core.chunks import hide_dask
from pdesift.core.errors import InputError

gc.disable()
hide_dask()


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Send messages and errors to the log. Loads the stages' modules before they are timed."""
    sys.stderr = Path(snakemake.log[0]).open("w", buffering=1, encoding="utf-8")  # noqa: SIM115
    for module in snakemake.params.get("stage", {}).get("plugins", ()):
        import_module(module)
    gc.freeze()
    gc.enable()
    try:
        yield
    except InputError as error:
        sys.exit(str(error))
    print(f"Rule {snakemake.rule} took {_cost()}.", file=sys.stderr)


def _cost() -> str:
    """What a cluster profile has to allow for."""
    seconds = f"{time.process_time():.2f} s of CPU"
    if sys.platform == "win32":  # It has no module `resource`.
        return seconds
    import resource

    # The unit is bytes on macOS and kilobytes elsewhere.
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"{seconds} and {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB"
