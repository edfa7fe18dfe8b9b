"""Show the stage and progress of long work, on standard error and only on a terminal."""

import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")

# Work that ends sooner than this shows nothing.
DELAY_SECONDS = 1.0
TICK_SECONDS = 0.25


@contextmanager
def stage(description: str, steps: int | None = None) -> Iterator[Callable[[], object]]:
    """A line that appears if the block takes long, and vanishes at its end. Yields a step counter.

    Without a number of `steps`, it shows the time that has passed.
    """
    on_terminal = sys.stderr and sys.stderr.isatty()
    if not on_terminal or threading.current_thread() is not threading.main_thread():
        yield lambda: None
        return
    from tqdm import tqdm

    form = "{l_bar}{bar}| [{elapsed}<{remaining}]" if steps else "{desc} [{elapsed}]"
    ended = threading.Event()
    with tqdm(
        desc=description, total=steps, bar_format=form, delay=DELAY_SECONDS, leave=False, miniters=0
    ) as bar:

        def tick() -> None:
            """A single step may take long, so the clock is kept going from here."""
            while not ended.wait(TICK_SECONDS):
                bar.update(0)

        ticker = threading.Thread(target=tick, daemon=True)
        ticker.start()
        try:
            yield bar.update
        finally:
            ended.set()
            ticker.join()


def track(items: Collection[Item], description: str) -> Iterator[Item]:
    """The same items, as the steps of a stage."""
    with stage(description, len(items)) as advance:
        for item in items:
            yield item
            advance()
