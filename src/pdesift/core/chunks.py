"""How Dask runs the work on data that is too large to load. Small data never imports it."""

from collections.abc import Iterator
from contextlib import contextmanager

from pdesift.core.progress import stage

# Each holds some hundred megabytes, so their number does not grow with the machine's cores.
THREADS = 2


@contextmanager
def chunk_by_chunk(description: str) -> Iterator[None]:
    """Compute within this. A `dask.distributed` client, or the user's settings, take precedence."""
    import dask
    from dask.callbacks import Callback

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
        with dask.config.set(num_workers=threads), Callback(posttask=show):
            yield
