"""What `repair` keeps of a file, and what a stopped or failed write leaves behind."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from support.exact_runs import plume_run

import pdesift
from pdesift.cli.main import build_parser
from pdesift.reading.options import ReadOptions

U = plume_run(48, 64).u.drop_attrs()
MAIN = "from pdesift.cli.main import main; sys.exit(main())"
WRITE = "from pdesift.core import storage; storage.write(storage.read('in.nc'), 'out.nc')"
REPAIR = ("repair", "in.nc", "-o")
# Sends the signal while xarray holds the netCDF file's lock, where an exception made it hang.
SIGNAL_MIDWAY = """
from xarray.backends import locks
acquire = locks.CombinedLock.__enter__
def signalled(self):
    acquire(self)
    if any(name.startswith(".") for name in os.listdir()):
        os.kill(os.getpid(), {})
locks.CombinedLock.__enter__ = signalled
"""
NO_SPACE = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def ended_leaving_all_intact(folder, program, output, *arguments):
    U.to_netcdf(folder / "in.nc")
    (folder / output).write_text("old")
    ended = subprocess.run(
        [sys.executable, "-B", "-c", f"import os, sys\n{program}", *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert {path.name for path in folder.iterdir()} == {"in.nc", output}
    assert (folder / output).read_text() == "old"
    return ended


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_write_ends_the_command(number, tmp_path):
    program = SIGNAL_MIDWAY.format(int(number)) + MAIN
    ended = ended_leaving_all_intact(tmp_path, program, "out.nc", *REPAIR, "out.nc")
    assert (ended.returncode, ended.stderr) == (
        128 + number,
        f"pdesift: Stopped by {number.name}.\n",
    )


@posix_only
@pytest.mark.parametrize(
    ("number", "ending"), [(signal.SIGINT, "KeyboardInterrupt"), (signal.SIGTERM, "SIGTERM.")]
)
def test_a_signal_during_a_write_from_python(number, ending, tmp_path):
    ended = ended_leaving_all_intact(tmp_path, SIGNAL_MIDWAY.format(int(number)) + WRITE, "out.nc")
    assert ended.stderr.strip().endswith(ending)


@posix_only
@pytest.mark.parametrize(
    ("command", "output", "space"),
    [("repair", "out.nc", 9000), ("repair", "out.csv", 9000), ("discover", "out.nc", 10)],
)
def test_a_write_without_space_gives_one_message(command, output, space, tmp_path):
    program = NO_SPACE.format(space) + MAIN
    ended = ended_leaving_all_intact(tmp_path, program, output, command, "in.nc", "-o", output)
    assert (ended.returncode, ended.stderr) == (2, f"pdesift: {output}: File too large.\n")


@posix_only
def test_figures_without_space_leave_no_folder_and_no_result(tmp_path):
    arguments = ("discover", "in.nc", "-o", "out.tex", "--figures", "figures")
    ended = ended_leaving_all_intact(tmp_path, NO_SPACE.format(9000) + MAIN, "out.tex", *arguments)
    assert ended.returncode == 2 and ended.stderr.endswith(".pdf: File too large.\n")


def test_a_repaired_netcdf_file_keeps_everything_else(pdesift_command):
    data = U.assign_attrs(
        units="K", comment="probe 4", valid_range=np.int16([-3e4, 3e4])
    ).to_dataset()
    data = data.assign_coords(t=pd.date_range("2024-01-01", periods=48, freq="h"))
    data = data.assign(v=2 * data.u, crs=0, edges=(("x", "side"), np.ones((64, 2))))
    packing = {"u": {"dtype": "i2", "scale_factor": 1e-4, "_FillValue": -32768}}
    data.assign_attrs(title="Tank").to_netcdf("in.nc", encoding=packing)
    assert pdesift_command("repair", "in.nc", "--var", "u").status == 0
    kept = xr.load_dataset("in_repaired.nc")
    assert kept.title == "Tank" and kept.u.attrs == {"units": "K", "comment": "probe 4"}
    xr.testing.assert_equal(kept[["v", "crs", "edges"]], data[["v", "crs", "edges"]])
    xr.testing.assert_allclose(kept.u, data.u, atol=1e-3)


def test_a_repaired_table_keeps_its_units_and_labels(pdesift_command):
    table = U.to_dataframe().reset_index().set_axis(["t (s)", "x (m)", "=1+1 (K)"], axis=1)
    table.assign(site_note="=north", trial="b").to_csv("in.csv", index=False)
    assert pdesift_command("repair", "in.csv", "-o", "out.csv").status == 0
    kept = pd.read_csv("out.csv")
    assert set(kept) == {"t (s)", "x (m)", "trial", "site_note", "'=1+1 (K)", "'=1+1_repaired"}
    assert set(kept.site_note) == {"'=north"} and set(kept.trial) == {"b"}


def test_the_reading_flags_reach_the_api(pdesift_command):
    for number, frame in enumerate(U):
        np.savetxt(f"f{number}.txt", frame)
    np.savetxt("places.csv", U.x)
    flags = "--dims x --dt 0.5 --coords x=places.csv --origin t=10 --select t=12..30 --fields c"
    flags += " --average x=2 --missing >5 --errors 0.1 -o out.nc"
    outcome = pdesift_command("repair", *Path().glob("f*.txt"), *flags.split())
    assert outcome.status == 0, outcome.err
    expected = U[4:41].coarsen(x=2).mean().assign_coords(t=np.arange(12, 30.1, 0.5))
    xr.testing.assert_allclose(pdesift.read("out.nc").c, expected, atol=1e-3)
    assert "twice" in pdesift_command("repair", "out.nc", *["--average", "x=2"] * 2).err


def test_every_reading_option_has_a_flag():
    flags = vars(build_parser().parse_args(["repair", "a.nc"]))
    assert ReadOptions.__annotations__.keys() - flags.keys() == {"spacing"}
