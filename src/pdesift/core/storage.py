"""Write and read the files of the stages: netCDF for arrays, JSON for results."""

import json
import os
import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import xarray as xr

from pdesift.core.interrupts import DRAFTS, handled, interrupt_deferred, remove_draft, stop
from pdesift.core.result import Result

PathLike = str | os.PathLike[str]


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` only if the block succeeds."""
    target = Path(path)
    draft = target.with_name(f".{os.getpid()}.{target.name}")
    DRAFTS.add(draft)
    with handled(signal.SIGTERM, stop):
        try:
            yield draft
            draft.replace(target)
        except OSError as error:
            # The user knows the file by its own name.
            if error.errno and str(error.filename) in ("None", str(draft)):
                error.filename = str(target)
            raise
        finally:
            remove_draft(draft)


def write_all(writers: Mapping[Path, Callable[[Path], object]], folder: Path | None = None) -> None:
    """Call each writer on a draft, and put the drafts in place once all are complete.

    A `folder` that some of them go into is made if need be, and removed again if they fail.
    """
    with ExitStack() as stack:
        if folder and not folder.exists():
            folder.mkdir()
            DRAFTS.add(folder)
            stack.callback(remove_draft, folder)
        for path, write in writers.items():
            write(stack.enter_context(atomic(path)))


def write(data: xr.Dataset, path: PathLike) -> None:
    with atomic(path) as draft, interrupt_deferred():
        try:
            data.to_netcdf(draft, engine="netcdf4", auto_complex=True)
        except (RuntimeError, OSError):
            # The netCDF library reports a full disk as "HDF error". A plain write names the cause.
            with draft.open("ab") as file:
                file.write(bytes(2**20))
            raise


def read(path: PathLike) -> xr.Dataset:
    # Without `auto_complex`, complex values come back silently as records.
    return xr.load_dataset(path, engine="netcdf4", auto_complex=True, decode_timedelta=False)


def write_text(text: str, path: PathLike) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_result(result: Result, path: PathLike) -> None:
    write_text(json.dumps(result.to_dict(), allow_nan=False), path)


def read_result(path: PathLike) -> Result:
    return Result.from_dict(json.loads(Path(path).read_text(encoding="utf-8")))


def recorded(data: xr.Dataset, key: str) -> dict[str, Any]:
    """A mapping kept in an attribute. netCDF attributes cannot nest, so it is JSON text."""
    return dict(json.loads(data.attrs.get(key, "{}")))


def record(data: xr.Dataset, key: str, **entries: Any) -> xr.Dataset:
    """`data` with these entries added to the mapping in attribute `key`."""
    return data.assign_attrs({key: json.dumps(recorded(data, key) | entries)})
