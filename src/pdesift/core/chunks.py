"""How Dask runs the work on data that is too large to load. Small data never imports it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from pdesift.core.progress import stage

# Each holds some hundred megabytes, so their number does not grow with the machine's cores.
THREADS = 2


def hide_dask() -> None:
    """For a process of our own. xarray would import Dask for any array, which takes 0.3 s.

    xarray then never takes Dask's arrays, but `load_dask` still gives its tasks.
    """
    if "xarray" not in sys.modules:  # Otherwise it may have seen Dask already.
        sys.modules.setdefault("dask", None)  # type: ignore[arg-type]


def is_dask_hidden() -> bool:
    return sys.modules.get("dask", sys) is None


def load_dask() -> ModuleType:
    if is_dask_hidden():
        del sys.modules["dask"]
    return import_module("dask")


@contextmanager
def chunk_by_chunk(description: str) -> Iterator[None]:
    """Compute within this. A `dask.distributed` client, or the user's settings, take precedence."""
    dask = load_dask()
    from dask.callbacks import Callback
    from threadpoolctl import threadpool_limits

    with stage(description, 100) as advance:
        shown = 0

        def show(key: object, value: object, graph: object, state: dict, thread: object) -> None:
            nonlocal shown
            done = len(state["finished"])
            left = sum(len(state[kind]) for kind in ("ready", "waiting", "running"))
            while shown < 100 * done // (done + left):
                shown += 1
                advance()

        threads = dask.config.get("num_workers", None) or THREADS
        # The threads of BLAS would only get in the way of Dask's.
        with dask.config.set(num_workers=threads), threadpool_limits(1), Callback(posttask=show):
            yield
