"""Several runs on disk. A model gives one, in a file; a user's dataset gives a folder of them."""

from collections.abc import Sequence
from pathlib import Path

import xarray as xr

from pdesift.core.storage import PathLike, read, write


def read_runs(path: PathLike) -> list[xr.Dataset]:
    if not Path(path).is_dir():
        return [read(path)]
    return [read(file) for file in sorted(Path(path).glob("*.nc"), key=lambda f: int(f.stem))]


def write_runs(runs: Sequence[xr.Dataset], path: PathLike) -> None:
    if Path(path).suffix == ".nc":
        (run,) = runs
        write(run, path)
        return
    Path(path).mkdir(exist_ok=True)
    for index, run in enumerate(runs):
        write(run, Path(path) / f"{index}.nc")
