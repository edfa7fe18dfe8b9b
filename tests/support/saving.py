"""Ways to save a field `u(t, x)`: every format, and the variety that real files have."""

import h5py
import numpy as np
import pandas as pd
import scipy.io
import xarray as xr
from support.opening import open_runs


def wave(nt=16, nx=24):
    """A small field without any symmetry, so that every misplaced cell shows."""
    t, x = 0.25 * np.arange(nt), 0.125 * np.arange(nx) - 1
    values = np.sin(3 * x - t[:, None]) + 0.1 * x * t[:, None] ** 2
    return xr.DataArray(values, {"t": t, "x": x}, name="u")


def plane(nt=14, nx=13, ny=12):
    """Like `wave`, in two space dimensions."""
    y = xr.DataArray(0.125 * np.arange(ny) - 1, dims="y")
    return (wave(nt, nx) * (2 + y) + y**3).assign_coords(y=y).rename("u")


def tidy(path, **options):
    """The one run in a file, read as the command line reads it."""
    (run,) = open_runs(path, **options)
    return run


def assert_same(found, expected, tolerance=1e-12):
    """Equal values and coordinates, with the axes in the same order."""
    np.testing.assert_allclose(found.values, expected.values, rtol=0, atol=tolerance)
    for ours, theirs in zip(found.dims, expected.dims, strict=True):
        np.testing.assert_allclose(found[ours], expected[theirs], rtol=0, atol=tolerance)


def arrays(u):
    return {"u": u.values, **{dim: u[dim].values for dim in u.dims}}


def long_table(u):
    return u.to_dataframe().reset_index()


def cell(*items):
    cells = np.empty((1, len(items)), dtype=object)
    for index, item in enumerate(items):
        cells[0, index] = item
    return cells


def save_hdf5(path, contents):
    with h5py.File(path, "w") as file:
        file.update(contents)


def save_matlab_73(path, contents):
    """MATLAB's layout: a text header, reversed axes, and cells as references into `#refs#`."""

    def put(group, name, value):
        if isinstance(value, list):
            folder = group.file.require_group("#refs#")
            refs = [put(folder, f"{name}{i}", item).ref for i, item in enumerate(value)]
            node = group.create_dataset(name, data=np.array(refs)[:, None], dtype=h5py.ref_dtype)
        else:
            stored = np.ascontiguousarray(np.atleast_2d(value).T)
            if np.iscomplexobj(stored):
                stored = stored.view([("real", float), ("imag", float)])
            node = group.create_dataset(name, data=stored)
        node.attrs["MATLAB_class"] = np.bytes_("cell" if isinstance(value, list) else "double")
        return node

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in contents.items():
            put(file, name, value)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def _bare(save):
    def saved(u, path):
        save(path, u.values)
        return {"dims": u.dims, "spacing": {d: float(u[d][1] - u[d][0]) for d in u.dims}}

    return saved


def _text(edit, table=long_table, encoding="utf-8", **options):
    def saved(u, path):
        text = table(u).to_csv(index=table is not long_table, lineterminator="\n", **options)
        path.write_bytes(edit(text).encode(encoding))

    return saved


def _dated(u):
    return u.assign_coords(t=pd.Timestamp("2024-02-28 23:59:58") + pd.to_timedelta(u.t.values, "s"))


def _meshgrid(u, path):
    x, t = np.meshgrid(u.x, u.t)
    scipy.io.savemat(path, {"u": u.values, "X": x, "T": t})


def _frames(u, path):
    contents = {}
    for index, frame in enumerate(u):
        contents |= {f"step{5 * index}/{name}": v for name, v in arrays(frame).items()}
        contents[f"step{5 * index}/t"] = float(frame.t)
    save_hdf5(path, contents)


def _wide(u):
    return u.to_pandas()


def _titled_sheet(u, path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Operator": ["unknown"]}).to_excel(book, sheet_name="About")
        _wide(u).to_excel(book, sheet_name="Data", startrow=3, startcol=2)
        book.sheets["Data"]["A1"] = "Tank 4, second filling"


# File name -> a function that saves `u` there, and returns the options needed to read it, if any.
FORMATS = {
    "plain.nc": lambda u, path: u.to_netcdf(path),
    "classic.nc": lambda u, path: u.to_netcdf(path, format="NETCDF3_CLASSIC"),
    "group.nc": lambda u, path: u.to_netcdf(path, group="tank/first"),
    "netcdf.h5": lambda u, path: u.to_netcdf(path, engine="netcdf4"),
    "plain.h5": lambda u, path: save_hdf5(path, arrays(u)),
    "groups.hdf5": lambda u, path: save_hdf5(
        path, {"data/u": u.values.T, "grid/x-coordinate": u.x.values, "grid/t": u.t.values}
    ),
    "plain.mat": lambda u, path: scipy.io.savemat(path, arrays(u)),
    "struct.mat": lambda u, path: scipy.io.savemat(path, {"scan": arrays(u), "title": "tank"}),
    "cells.mat": lambda u, path: scipy.io.savemat(
        path, {"u": cell(u.values.T), "xs": cell(u.x.values, u.t.values)}
    ),
    "meshgrid.mat": _meshgrid,
    "v73.mat": lambda u, path: save_matlab_73(path, arrays(u)),
    "v73_cells.mat": lambda u, path: save_matlab_73(
        path, {"u": [u.values.T], "xs": [u.x.values, u.t.values]}
    ),
    "named.npz": lambda u, path: np.savez(path, **arrays(u), settings={"gain": 2}),
    "unnamed.npz": lambda u, path: np.savez(path, u.values, u.x.values, u.t.values),
    "columns.npz": lambda u, path: np.savez(path, **long_table(u)),
    "records.npy": lambda u, path: np.save(path, long_table(u).to_records(index=False)),
    "frames.mat": lambda u, path: scipy.io.savemat(path, arrays(u) | {"u": cell(*u.values)}),
    "frames.h5": _frames,
    "text_dates.h5": lambda u, path: save_hdf5(
        path, arrays(u) | {"t": _dated(u).t.values.astype("S")}
    ),
    "bare.npy": _bare(np.save),
    "bare.txt": _bare(np.savetxt),
    "long.csv": _text(str),
    "long.tsv": _text(str, sep="\t"),
    "shuffled.csv": lambda u, path: long_table(u).sample(frac=1, random_state=0).to_csv(path),
    "savetxt.dat": lambda u, path: np.savetxt(path, long_table(u), header="t x u"),
    "wide.csv": _text(str, _wide),
    "wide_x_down.tsv": _text(str, lambda u: _wide(u.T), sep="\t"),
    "long.xlsx": lambda u, path: long_table(u).to_excel(path, index=False),
    "wide.xlsx": _titled_sheet,
    "semicolons.csv": _text(str, sep=";", decimal=","),
    "wide_semicolons.csv": _text(str, _wide, sep=";", decimal=","),
    "bom.csv": _text(lambda text: text.replace("\n", "\r\n"), encoding="utf-8-sig"),
    "utf16.txt": _text(str, encoding="utf-16", sep="\t"),
    "title.csv": _text(lambda text: f"Tank 4, second filling\nRate,100\n\n{text}"),
    "wide_title.csv": _text(lambda text: f"Tank 4; 2024\n\n{text}", _wide),
    "empty_rows.csv": _text(lambda text: text.replace("\n", "\n\n,,\n", 40) + "\n\n"),
    "totals.csv": _text(lambda text: f"{text}Total,,12.5\n"),
    "dates.csv": lambda u, path: long_table(_dated(u)).to_csv(path, index=False),
    "wide_dates.xlsx": lambda u, path: _wide(_dated(u)).to_excel(path),
    "dates.nc": lambda u, path: _dated(u).to_netcdf(path),
    "durations.nc": lambda u, path: u.assign_coords(t=_dated(u).t - _dated(u).t[0]).to_netcdf(path),
    "transposed.nc": lambda u, path: u.T.to_netcdf(path),
    "descending.nc": lambda u, path: u[::-1, ::-1].to_netcdf(path),
    "descending.h5": lambda u, path: save_hdf5(path, arrays(u[:, ::-1])),
    "imaginary.mat": lambda u, path: scipy.io.savemat(path, arrays(u + 1e-9j * u[::-1].values)),
}


def _holed(u, fill):
    holes = np.random.default_rng(0).random(u.shape) < 0.02
    return u.copy(data=np.where(holes, fill, u.values))


def _float32(u):
    return u.astype("f4").assign_coords({dim: u[dim].astype("f4") for dim in u.dims})


# These lose digits or cells, so only the equation can stay the same.
LOSSY = {
    "float32.nc": lambda u, path: _float32(u).to_netcdf(path),
    "rounded.csv": lambda u, path: long_table(u).round({"t": 3, "x": 2}).to_csv(path, index=False),
    "six_digits.csv": _text(str, float_format="%g"),
    "integers.npz": lambda u, path: np.savez(path, **arrays((1e4 * u).round().astype("i4"))),
    "packed.nc": lambda u, path: _holed(u, np.nan).to_netcdf(
        path, encoding={"u": {"dtype": "i2", "scale_factor": 1e-4, "_FillValue": -32768}}
    ),
    "sentinel.csv": lambda u, path: long_table(_holed(u, -9999)).to_csv(path, index=False),
    "default_fill.h5": lambda u, path: save_hdf5(path, arrays(_holed(u, 9.96921e36))),
    "dropped_frames.nc": lambda u, path: u.drop_isel(t=[7, 20, 21, 33]).to_netcdf(path),
    "absent_rows.csv": lambda u, path: long_table(_holed(u, np.nan)).dropna().to_csv(path),
}
