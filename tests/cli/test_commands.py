import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from support.exact_runs import plume_run

import pdesift
from pdesift.api.discovery import Discovery

MAIN = "import sys; from pdesift.cli.main import main; sys.exit(main())"


@pytest.fixture(autouse=True)
def plume_file(tmp_path):
    plume_run(64, 96).to_netcdf(tmp_path / "plume.nc")


def files():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def terms_of(outcome):
    (equation,) = json.loads(outcome.out)["equations"]
    return {entry["term"]: entry["coefficient"] for entry in equation["terms"]}


def test_json_is_alone_on_standard_output_and_equals_the_api(pdesift_command):
    outcome = pdesift_command("discover", "plume.nc", "--json", "--check", "-o", "r.json")
    printed = json.loads(outcome.out)
    assert outcome.status == 0
    assert terms_of(outcome) == pytest.approx({"u_x": -1, "u_xx": 0.25}, rel=1e-3)
    assert printed["check"]["status"] == "good"
    assert printed == json.loads(Path("r.json").read_text())
    assert printed == pdesift.discover("plume.nc", check=True).to_dict()


def test_exports_follow_the_suffix(pdesift_command):
    outcome = pdesift_command("discover", "plume.nc", "--latex", "-o", "r.tex", "-o", "r.nc")
    assert outcome.out.startswith("u_{t} = ") and outcome.out == Path("r.tex").read_text()
    assert xr.load_dataset("r.nc").coefficient.sel(term="u_xx") == pytest.approx(0.25, rel=1e-3)


def test_term_options_reach_the_search(pdesift_command):
    command = ("discover", "plume.nc", "--json")
    listed = pdesift_command(*command, "--terms", "u_t: u_x, u_xx", "--include", "sin(u)")
    assert set(terms_of(listed)) == {"u_x", "u_xx", "sin(u)"}
    extra = pdesift_command(*command, "--degree", 1, "--order", 1, "--extra", "u_xx")
    assert set(terms_of(extra)) == {"u_x", "u_xx"}
    assert "u_xx" not in terms_of(pdesift_command(*command, "--exclude", "u_xx"))


def test_settings_reach_the_stages(pdesift_command):
    chosen = ("--method", "str", "--set", "library.space=finite_difference")
    outcome = pdesift_command("discover", "plume.nc", "--json", *chosen)
    settings = {"library": {"space": "finite_difference"}}
    assert (
        json.loads(outcome.out) == pdesift.discover("plume.nc", "str", settings=settings).to_dict()
    )
    assert json.loads(outcome.out) != pdesift.discover("plume.nc", "str").to_dict()


def test_a_bare_array_takes_its_axes_from_options(pdesift_command):
    np.save("bare.npy", plume_run(64, 96).u.values.T)
    axes = ("--dims", "x,t", "--dx", "7/95", "--dt", 3 / 63)
    outcome = pdesift_command("discover", "bare.npy", "--json", *axes)
    assert terms_of(outcome) == pytest.approx({"u_x": -1, "u_xx": 0.25}, rel=1e-3)


def test_no_equation_is_no_error(pdesift_command):
    noise = np.random.default_rng(0).standard_normal((64, 96))
    plume_run(64, 96).copy(data={"u": noise}).to_netcdf("noise.nc")
    outcome = pdesift_command("discover", "noise.nc")
    assert outcome.status == 0 and "No equation fits" in outcome.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "COMMAND"),
        ("discover", "FILE"),
        ("discover absent.nc", "absent.nc"),
        ("discover \x1b[2J.nc", r"\x1b"),
        ("discover plume.nc --var w", "'w'"),
        ("discover plume.nc --method best", "sift"),
        ("discover plume.nc --degree 99", "degree"),
        ("discover plume.nc --dx 1/0", "positive"),
        ("discover plume.nc --lhs u_x", "time derivative"),
        ("discover plume.nc --terms u,,u_x", "empty"),
        ("discover plume.nc --extra __import__('os') -o r.json", "Cannot read the term"),
        ("discover plume.nc --set space=spectral", "stage"),
        ("discover plume.nc --set nowhere.space=1", "nowhere"),
        ("discover plume.nc --set library.nothing=1", "nothing"),
        ("discover plume.nc --set library.search=1", "search"),
        ("discover plume.nc --set regress.solver=5", "5"),
        ("discover plume.nc --set regress.solver=stridge", "pointwise"),
        ("discover plume.nc --method str --set regress.ridge=high", "ridge"),
        ("discover plume.nc --method median_weak --set denoise.width=0", "width"),
        ("discover plume.nc --json --latex", "not allowed"),
        ("discover plume.nc -o r.docx", ".json"),
        ("discover plume.nc --report r.pdf", ".html"),
        # Outputs are checked first: the input does not even exist.
        ("discover absent.nc -o nowhere/r.json", "Cannot write"),
        ("discover plume.nc -o plume.nc", "never overwritten"),
        ("discover plume.nc -o soft.nc", "never overwritten"),
        ("discover soft.nc -o plume.nc", "never overwritten"),
        ("repair plume.nc -o hard.nc", "never overwritten"),
        ("repair plume.nc -o folder.nc", "no writable file"),
        ("simulate nothing", "burgers"),
        ("simulate burgers --noise -1", "noise"),
    ],
)
def test_refusals_give_one_message_and_leave_no_trace(pdesift_command, arguments, cause):
    Path("soft.nc").symlink_to("plume.nc")
    Path("hard.nc").hardlink_to("plume.nc")
    Path("folder.nc").mkdir()
    before = files()
    outcome = pdesift_command(*arguments.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err and outcome.err[:-1].isprintable()
    assert files() == before


@pytest.mark.parametrize(("failure", "status"), [(KeyboardInterrupt, 130), (OSError("full"), 2)])
def test_a_failure_midway_leaves_no_output(pdesift_command, monkeypatch, failure, status):
    def fail(*_):
        raise failure

    monkeypatch.setattr(Discovery, "to_latex", fail)
    before = files()
    assert pdesift_command("discover", "plume.nc", "-o", "r.json", "-o", "r.tex").status == status
    assert files() == before


def test_a_closed_pipe_ends_quietly(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", MAIN, "discover", tmp_path / "plume.nc"]
    ended = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, b"")


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-c", MAIN, "discover", "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--report" in shown.stdout and "numpy" not in shown.stderr


def test_simulate_then_repair(pdesift_command):
    assert "0.1*u_xx" in pdesift_command("simulate", "burgers").out
    pdesift_command("simulate", "burgers", "--outliers", 5, "--seed", 3, "-o", "bad.csv")
    outcome = pdesift_command("repair", "bad.csv")
    clean, repaired = xr.load_dataset("burgers.nc").u, xr.load_dataset("bad_repaired.nc")
    bad = pd.read_csv("bad.csv").u.to_numpy().reshape(clean.shape)
    assert f"repaired {int(repaired.u_repaired.sum())} of" in outcome.out
    assert repaired.u_repaired.values[abs(bad - clean.values) > 0.01].mean() > 0.99
    assert np.sqrt(np.mean((repaired.u.values - clean.values) ** 2)) < 1e-3
    again = pdesift_command("discover", "bad_repaired.nc", "--json")
    assert terms_of(again) == pytest.approx({"u*u_x": -1, "u_xx": 0.1}, rel=1e-3)


def test_names_stay_text_in_a_terminal_and_a_spreadsheet(pdesift_command):
    table = plume_run(64, 96).to_dataframe()
    table.rename(columns={"u": "=a\x1bb"}).to_csv("odd.csv")
    for command in (("discover", "odd.csv"), ("repair", "odd.csv", "-o", "out.csv")):
        outcome = pdesift_command(*command)
        assert outcome.status == 0 and "\x1b" not in outcome.out
    assert not any(name.startswith("=") for name in pd.read_csv("out.csv").columns)
