"""End promptly on Ctrl-C or SIGTERM, and leave no half-written file behind."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType

Handler = Callable[[int, FrameType | None], None]

# The files that are being written, and the folders that were made for them.
DRAFTS: set[Path] = set()


def remove_draft(draft: Path) -> None:
    """Remove a file, or a folder in which nothing was completed."""
    with suppress(OSError):
        draft.rmdir() if draft.is_dir() else draft.unlink()
    DRAFTS.discard(draft)


def stop(number: int, _: FrameType | None) -> None:
    """Remove the drafts and end the process at once.

    An exception would not do: raised inside xarray, it can leave a file's lock held, and closing
    that file then waits forever.
    """
    for draft in sorted(DRAFTS, key=Path.is_dir):
        remove_draft(draft)
    with suppress(OSError):
        os.write(2, f"pdesift: Stopped by {signal.Signals(number).name}.\n".encode())
    os._exit(128 + number)


@contextmanager
def handled(number: signal.Signals, handler: Handler) -> Iterator[None]:
    """Handle a signal within the block, unless the program has made its own arrangements."""
    before = signal.getsignal(number)
    untouched = before in (signal.SIG_DFL, signal.default_int_handler)
    if not (untouched and threading.current_thread() is threading.main_thread()):
        yield
        return
    signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)


@contextmanager
def interrupt_deferred() -> Iterator[None]:
    """Raise KeyboardInterrupt only after the block, for a caller whose process must live on."""
    received = []
    with handled(signal.SIGINT, lambda number, _: received.append(number)):
        yield
    if received:
        raise KeyboardInterrupt
