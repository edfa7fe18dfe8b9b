"""Fields that play no part in choosing any default, and the files that hold them."""

from collections.abc import Callable, Mapping
from pathlib import Path

import h5py
import numpy as np
import scipy.io
import xarray as xr

from pdesift.core import storage
from pdesift.dynamics.simulation.corruption import corrupt
from pdesift.dynamics.simulation.simulate import simulate
from pdesift.models.definition import Axis, Model
from pdesift.report.data_files import write_data


def _random_waves(x: np.ndarray) -> np.ndarray:
    """The same smooth function of period 20 on any grid."""
    sizes, phases = np.random.default_rng(0).uniform(size=(2, 5, 1))
    return (0.6 * sizes * np.cos(2 * np.pi * (np.c_[1:6] * x / 20 + phases))).sum(axis=0)


def _crossed_waves(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Of period 20 along both axes."""
    x, y = 2 * np.pi * x / 20, 2 * np.pi * y / 20
    return np.cos(x + 2 * y) + 0.7 * np.sin(3 * x - y) + 0.5 * np.cos(2 * x + 1)


_GRID = {"t": Axis(0, 6, 128), "x": Axis(0, 20, 512)}
FIELDS = {
    "kdv_burgers": Model(
        "KdV-Burgers", {"u_t": {"u*u_x": -1, "u_xx": 0.15, "u_xxx": -0.1}}, _GRID, _random_waves
    ),
    "swift_hohenberg": Model(
        "Swift-Hohenberg",
        {"u_t": {"u": -0.5, "u**3": -1, "u_xx": -2, "u_xxxx": -1}},
        _GRID,
        _random_waves,
    ),
    "drifting_reaction": Model(
        "Drift, diffusion and reaction in a plane",
        {"u_t": {"u_x": -0.8, "u_xx": 0.3, "u_yy": 0.3, "u**3": -0.5}},
        {"t": Axis(0, 3, 61), "x": Axis(0, 20, 96), "y": Axis(0, 20, 96)},
        _crossed_waves,
    ),
}


def corrupted_field(name: str, points: Mapping[str, int]) -> xr.Dataset:
    """With outliers of one deviation in a tenth of the cells."""
    return corrupt(simulate(FIELDS[name], points=points), seed=0, outliers=1).drop_attrs()


def _arrays(run: xr.Dataset) -> dict:
    return {name: variable.values for name, variable in run.variables.items()}


def _hdf5(run: xr.Dataset, path: Path) -> None:
    with h5py.File(path, "w") as file:
        file.update(_arrays(run))


def _matlab_73(run: xr.Dataset, path: Path) -> None:
    """HDF5 behind a text header, with the axes reversed."""
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, values in _arrays(run).items():
            file[name] = np.atleast_2d(values).T
            file[name].attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as header:
        header.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


# By file name. Long xlsx is left out: the largest field would take minutes to write.
WRITERS: dict[str, Callable[[xr.Dataset, Path], object]] = {
    "field.nc": storage.write,
    "field.h5": _hdf5,
    "v5.mat": lambda run, path: scipy.io.savemat(path, _arrays(run)),
    "v73.mat": _matlab_73,
    "field.npz": lambda run, path: np.savez(path, **_arrays(run)),
    "long.npy": lambda run, path: np.save(path, run.to_dataframe().to_records()),
    "long.csv": write_data,
    "long.tsv": write_data,
    "wide.csv": lambda run, path: run.u.to_pandas().to_csv(path),
    "wide.xlsx": lambda run, path: run.u.to_pandas().to_excel(path),
}
