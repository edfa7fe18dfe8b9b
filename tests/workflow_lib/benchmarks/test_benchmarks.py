"""The benchmark's machinery, at tiny sizes. Nothing here asserts a time."""

import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from support.exact_runs import burgers
from support.workflow import ROOT

from pdesift.core import storage
from pdesift.core.search import Search
from pdesift.pipeline import Pipeline
from pdesift.reading.files import read
from pdesift.reading.to_runs import as_runs
from workflow.lib.benchmarks import large_fields, meters, peers, samples, scaling
from workflow.lib.benchmarks.fields import WRITERS
from workflow.lib.scoring import score
from workflow.lib.tables.benchmark_page import page

ALLOCATE = (sys.executable, "-c", "print(len(b'x' * 200_000_000))")


def test_a_commands_peak_is_its_own_and_not_this_process_s():
    output, cost = meters.launched(*ALLOCATE)
    assert output.strip() == "200000000" and 200 < cost["peak_mb"] < 240
    assert meters.launched(sys.executable, "-c", "pass")[1]["peak_mb"] < 40


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_the_memory_cap_binds():
    with pytest.raises(meters.CommandFailed, match="MemoryError"):
        meters.launched(*ALLOCATE, cap_bytes=1.5e8)


def test_traced_memory_sees_arrays():
    assert meters.traced_mb(lambda: np.ones(1_000_000).sum()) == pytest.approx(8, abs=0.1)


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_holds_the_same_field(name, tmp_path):
    run = burgers().isel(t=slice(14), x=slice(20))
    WRITERS[name](run, tmp_path / name)
    np.testing.assert_allclose(as_runs(read(tmp_path / name))[0].u, run.u, atol=1e-12)


@pytest.mark.parametrize(
    "frames", [large_fields.waves, partial(large_fields.spots, place=(0.5, 0.5))]
)
def test_the_large_files_solve_their_equation(frames, tmp_path):
    axes = large_fields.axes_of({"t": 60, "x": 48, "y": 48})
    large_fields.write_frames(tmp_path / "u.nc", axes, frames(axes))
    result, _ = Pipeline("sift").run([storage.read(tmp_path / "u.nc")], Search(degree=1, order=2))
    found = score(result, {"u_t": large_fields.DRIFT})
    assert found.right_terms and found.error_percent < 2


def test_the_drop_solves_the_porous_medium_equation():
    u = large_fields.barenblatt({"t": 200, "x": 80, "y": 80}).u
    spreading = sum((u**2).differentiate(dim).differentiate(dim) for dim in "xy")
    inside = (u.differentiate("t") - spreading)[1:-1, 30:50, 30:50]
    assert abs(inside).max() < 0.005


def test_all_routes_give_one_result(tmp_path, monkeypatch):
    monkeypatch.setattr(scaling, "WRITERS", {"field.nc": WRITERS["field.nc"]})
    monkeypatch.setattr(meters, "REPEAT_SECONDS", 1e-9)
    fields = ["kdv_burgers"]
    scaling.write_inputs(tmp_path, fields, {"t": 50, "x": 128})
    arguments = (tmp_path, fields, [{"method": "dlrsr", "vary": None}])
    routes = [
        scaling.through_api(*arguments),
        scaling.through_command_line(*arguments),
        scaling.through_workflow(*arguments, ROOT / "Snakefile", tmp_path),
    ]
    rows = pd.DataFrame(map(next, routes))
    assert rows.right_terms.all() and (rows.cpu_seconds > 0).all()
    assert np.ptp(rows.error_percent) < 1e-6


def test_scattered_samples_give_one_result_by_every_route(tmp_path, monkeypatch):
    monkeypatch.setattr(meters, "REPEAT_SECONDS", 1e-9)
    cases = ({"kdv_burgers": [600]}, {"noise": 0.02})
    rows = pd.DataFrame(samples.time_samples(*cases, ROOT / "Snakefile", tmp_path))
    assert len(rows) == 5 and rows.right_terms.all()
    assert (rows.groupby("call").error_percent.agg(np.ptp) < 1e-3).all()
    assert page({"samples": rows}).count("| kdv_burgers | 600 ") == 5


def test_pysindys_terms_are_read_correctly():
    pytest.importorskip("pysindy")
    settings = {"order": 2, "windows": {"x": 6, "t": 6}, "threshold": 0.1}
    result = peers.pysindy_fit(burgers(), 0, False, **settings)
    found = score(result, {"u_t": {"u*u_x": -1, "u_xx": 0.3}})
    assert found.right_terms and found.error_percent < 1


def test_tables_give_growth_and_the_geometric_mean():
    pytest.importorskip("pysindy")
    common = {"right_terms": True, "error_percent": 0.5, "peak_mb": 9.0}
    times = {"model": [*"aabb"], "method": ["pysindy", "sift"] * 2, "cpu_seconds": [2, 1, 16, 2]}
    sizes = {"kind": "method", "case": "sift", "field": "f", "cells": [10, 100, 1000]}
    parts = {
        "peers": pd.DataFrame(common | times | {"corruption": "noise"}),
        "api": pd.DataFrame(common | sizes | {"cpu_seconds": [1, 2, 15]}),
    }
    lines = [[cell.strip() for cell in line.split("|")[1:-1]] for line in page(parts).splitlines()]
    assert ["noise", "sift", "4"] in lines
    assert ["sift", "f", "1", "2", "15", "7.5", "9", "yes, yes, yes"] in lines
