"""What the jobs need of the place where they run."""

import subprocess
import sys
import tomllib

import yaml
from support.workflow import ROOT

WINDOWS_JOB = """
import sys, types
import pdesift.core.errors
sys.modules["resource"], sys.platform = None, "win32"
from _job import job
with job(types.SimpleNamespace(log=[sys.argv[1]], params={}, rule="simulate")):
    pass
"""
WRITING_JOB = """
import sys
sys.path.insert(0, sys.argv[1])
import _job
import xarray as xr
from pdesift.core.storage import write
write(xr.Dataset({"u": ("x", [1.0, 2.0])}), f"{sys.argv[1]}/run.nc")
"""


def test_a_job_runs_without_the_module_resource(tmp_path):
    log = tmp_path / "job.log"
    subprocess.run([sys.executable, "-c", WINDOWS_JOB, log], cwd=ROOT / "scripts", check=True)
    assert log.read_text().startswith("Rule simulate took ")


def test_a_job_writes_its_file_without_loading_an_installed_dask(tmp_path):
    (tmp_path / "dask.py").write_text("raise SystemExit('dask was loaded')")
    subprocess.run([sys.executable, "-c", WRITING_JOB, tmp_path], cwd=ROOT / "scripts", check=True)
    assert (tmp_path / "run.nc").exists()


def test_the_conda_environment_has_the_workflows_extra_but_for_what_only_plans():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extra = project["optional-dependencies"]["workflow"]
    _, *installed = yaml.safe_load((ROOT / "envs/pdesift.yaml").read_text())["dependencies"][-1][
        "pip"
    ]
    assert installed == [name for name in extra if not name.startswith(("jsonschema", "snakemake"))]
