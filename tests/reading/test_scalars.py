"""Numbers that differ between runs, in each of the forms in which they are stored."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.io import savemat
from support.curved import viscous
from support.opening import open_runs

import pdesift
from pdesift.core.errors import InputError
from pdesift.core.runs import names, scalars
from pdesift.reading.notes import notes_of
from workflow.lib.run_files import read_runs, write_runs

VALUES = (0.05, 0.1, 0.2)
RUNS = [viscous(nu) for nu in VALUES]
STACKED = xr.concat(RUNS, "run", data_vars="all")
EXPECTED = [{"nu": nu} for nu in VALUES]


def table(run):
    return run.to_dataframe().reset_index()


def saved(folder, suffix):
    paths = [folder / f"{index}{suffix}" for index in range(len(RUNS))]
    for path, run in zip(paths, RUNS, strict=True):
        if suffix == ".nc":
            run.to_netcdf(path)
        elif suffix == ".csv":
            table(run).to_csv(path, index=False)
        else:
            savemat(path, {name: variable.values for name, variable in run.variables.items()})
    return paths


FORMS = {
    "variables": lambda _: RUNS,
    "coordinates": lambda _: [run.set_coords("nu").u for run in RUNS],
    "along runs": lambda _: STACKED,
    "coordinate along members": lambda _: STACKED.set_coords("nu").rename(run="member"),
    "one table": lambda _: table(STACKED),
    "scattered": lambda _: [table(run).sample(300, random_state=0) for run in RUNS],
    "stacked points": lambda _: [run.stack(point=("t", "x")) for run in RUNS],
    "netCDF": lambda folder: saved(folder, ".nc"),
    "MATLAB": lambda folder: saved(folder, ".mat"),
    "CSV": lambda folder: saved(folder, ".csv"),
}


@pytest.mark.parametrize("var", [None, ["u", "nu"]])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_each_run_its_scalar(form, var, tmp_path):
    runs = open_runs(FORMS[form](tmp_path), var=var)
    assert [scalars(run) for run in runs] == EXPECTED
    assert all(names(run) == ["u"] for run in runs)
    assert any("nu differs between the runs" in note for note in notes_of(runs[0]))


def test_labels_steps_and_constants_are_no_scalars():
    runs = [
        run.assign(n=i, seed=7.0 * i, case_id=10 + 3 * i, dt=0.1 + i, g=9.81, Re=100 * (i + 1))
        for i, run in enumerate(RUNS)
    ]
    assert scalars(open_runs(runs)[1]) == {"nu": 0.1, "Re": 200}
    assert scalars(open_runs(RUNS[0])[0]) == {}


def test_var_leaves_a_scalar_out_and_says_so():
    run = open_runs(RUNS, var="u")[0]
    assert scalars(run) == {} and any("Left out nu" in note for note in notes_of(run))


def test_stated_values_overrule_the_data():
    runs = open_runs(RUNS, scalars={"nu": [1, 2, 3]})
    assert [scalars(run)["nu"] for run in runs] == [1, 2, 3]


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ({"nu": [1, 2]}, "each of the 3 runs"),
        ({"nu": "thick"}, "one number"),
        ({"nu": 0.1}, "same in every run"),
        ({"x": VALUES}, "another name"),
        ({"u": VALUES}, "another name"),
        (0.1, "needs a name"),
    ],
)
def test_bad_values_are_refused(stated, message):
    with pytest.raises(InputError, match=message):
        open_runs(RUNS, scalars=stated)


def test_scalars_survive_stage_files_and_repairs(tmp_path):
    write_runs(open_runs(RUNS), tmp_path / "runs")
    assert [scalars(run) for run in read_runs(tmp_path / "runs")] == EXPECTED
    files = saved(tmp_path, ".mat")
    for repaired in (
        [pdesift.repair(path).cleaned for path in files],
        [pdesift.repair(run, average={"x": 2}).cleaned for run in RUNS],
        pdesift.repair(STACKED).cleaned,
        pdesift.repair(pd.DataFrame(table(STACKED))).cleaned,
    ):
        assert [scalars(run) for run in open_runs(repaired)] == EXPECTED


def test_a_scalar_is_a_factor_in_discover_and_known_in_fit():
    found = pdesift.discover(RUNS).equations[0].coefficients
    assert {str(t): c for t, c in found.items()} == pytest.approx({"u_x": -0.5, "nu*u_xx": 1}, 1e-3)
    parameters = pdesift.fit(RUNS, "u_t = a*nu*u_xx - c*u_x").parameters
    assert list(parameters) == ["a", "c"]
    assert np.allclose([p.value for p in parameters.values()], [1, 0.5], 1e-3)
