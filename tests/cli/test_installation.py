"""The installed package must be whole: entry point, modules and the report's templates."""

import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from support.exact_runs import plume_run

ROOT = Path(__file__).resolve().parents[2]


def uv(*arguments):
    """With the dependencies and the build backend of the test environment, so without a network."""
    options = ["--offline", "--no-build-isolation", "--no-cache", "--python", sys.executable]
    subprocess.run([sys.executable, "-m", "uv", *arguments, *options], check=True)


def wheel(folder):
    uv("build", "--wheel", ROOT, "--out-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(_):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    return f"git+{ROOT.as_uri()}"


def test_the_wheel_holds_the_package_and_none_of_the_experiments(tmp_path):
    files = [Path(name) for name in ZipFile(wheel(tmp_path)).namelist()]
    assert {file.parts[0] for file in files if ".dist-info" not in file.parts[0]} == {"pdesift"}
    folders = {folder for file in files for folder in file.parent.parts}
    assert not folders & {"studies", "benchmarks", "figures", "supplement"}


@pytest.mark.parametrize("source", [wheel, git_url])
def test_discover_works_outside_the_checkout(source, tmp_path):
    site = tmp_path / "site"
    uv("pip", "install", source(tmp_path), "--no-deps", "--target", site)
    plume_run().to_netcdf(tmp_path / "plume.nc")
    ended = subprocess.run(
        [sys.executable, "-v", site / "bin" / "pdesift", "discover", "plume.nc"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 0 and "u_t = " in ended.stdout
    assert str(site / "pdesift" / "api" / "discovery.py") in ended.stderr
    assert (site / "pdesift" / "report" / "html" / "templates" / "page.html").exists()
