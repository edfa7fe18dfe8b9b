import re
import runpy
import shlex
from pathlib import Path

import pytest

import pdesift

ROOT = Path(__file__).resolve().parents[2]
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", TUTORIAL, re.DOTALL | re.MULTILINE)


def without_numbers(line):
    return re.sub(r"[-\d.e]*\d|\s+", "", line)


def test_the_tutorial_runs_and_prints_what_it_shows(pdesift_command, capsys):
    printed = ""
    for command in "".join(blocks("sh")).splitlines():
        program, *arguments = shlex.split(command)
        if program == "python":
            runpy.run_path(str(ROOT / arguments[0]))
            continue
        outcome = pdesift_command(*arguments)
        assert (program, outcome.status) == ("pdesift", 0)
        printed += outcome.out
    for code in blocks("python"):
        exec(code, {})
    assert "T_{\\mathrm{time}} = " in capsys.readouterr().out
    for line in "".join(blocks("text")).splitlines():
        assert without_numbers(line) in without_numbers(printed)
    assert Path("june.csv").read_text("utf-8").startswith(*blocks("csv"))
    assert pdesift.load("soil.json").parameters["D"].value == pytest.approx(0.005, rel=0.02)
    for name in ("series_T", "parts", "dispersion_x"):
        assert name in Path("june.html").read_text("utf-8") and Path(f"june/{name}.pdf").exists()
