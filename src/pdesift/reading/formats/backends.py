"""Whatever else xarray has a back end installed for, such as Zarr and GRIB."""

import json
from contextlib import ExitStack
from pathlib import Path

import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading.formats.named_arrays import Arrays, of_dataset

# Without this, cfgrib would keep a pickled index beside the file, and load it the next time.
_OPTIONS = {"cfgrib": {"indexpath": ""}}
_ZARR_METADATA = (".zarray", ".zmetadata", "zarr.json")


def backend_for(path: Path) -> str | None:
    engines = xr.backends.list_engines()
    return next((name for name, engine in engines.items() if engine.guess_can_open(path)), None)


def open_with_backend(path: Path, stack: ExitStack) -> Arrays:
    for file in path.rglob("*"):
        # Zarr would run the codec that a store names, and one of them unpickles.
        if file.name in _ZARR_METADATA and 'pickle"' in json.dumps(json.loads(file.read_bytes())):
            raise InputError(f"{path.name} holds Python objects, which are unsafe to load.")
    engine = backend_for(path)
    data = xr.open_dataset(
        path,
        engine=engine,
        decode_times=False,
        decode_timedelta=False,
        backend_kwargs=_OPTIONS.get(engine or ""),
    )
    return of_dataset("", stack.enter_context(data))
