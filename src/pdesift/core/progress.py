"""A progress bar for long loops, on standard error and only on a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")

# Loops that end sooner than this show nothing.
DELAY_SECONDS = 1.0


def track(iterable: Iterable[Item], description: str) -> Iterable[Item]:
    """The same items, with a bar that appears if they take long and vanishes when they end."""
    if not (sys.stderr and sys.stderr.isatty()):
        return iterable
    from tqdm import tqdm

    return tqdm(iterable, desc=description, delay=DELAY_SECONDS, leave=False)
