"""What a command shows while it works, and what it loads."""

import os
import subprocess
import sys

import pytest
from support.exact_runs import plume_run

MAIN = """
import sys
from pdesift.core import progress
from pdesift.cli.main import main
progress.DELAY_SECONDS = 0
status = main()
print("dask" if sys.modules.get("dask") else "no dask")
sys.exit(status)
"""


def discover(folder, stderr):
    plume_run().to_netcdf(folder / "in.nc")
    command = [sys.executable, "-c", MAIN, "discover", "in.nc"]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=stderr, check=True)


def test_small_data_loads_no_dask_and_a_pipe_gets_no_progress(tmp_path):
    ended = discover(tmp_path, subprocess.PIPE)
    assert ended.stdout.splitlines()[-1] == b"no dask" and ended.stderr == b""


def test_a_terminal_is_shown_the_stages(tmp_path):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    ended = discover(tmp_path, terminal)
    shown = os.read(screen, 10_000).decode()
    os.close(screen), os.close(terminal)
    assert "Repairing" in shown and "Reading" in shown and b"Repairing" not in ended.stdout
