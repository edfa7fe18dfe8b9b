import re
import shlex
from pathlib import Path

TUTORIAL = (Path(__file__).resolve().parents[2] / "docs" / "tutorial.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", TUTORIAL, re.DOTALL | re.MULTILINE)


def without_numbers(line):
    return re.sub(r"[-\d.e]*\d|\s+", "", line)


def test_the_tutorial_runs_and_prints_what_it_shows(pdesift_command, capsys):
    printed = ""
    for command in "".join(blocks("sh")).splitlines():
        program, *arguments = shlex.split(command)
        outcome = pdesift_command(*arguments)
        assert (program, outcome.status) == ("pdesift", 0)
        printed += outcome.out
    for code in blocks("python"):
        exec(code, {})
    assert "u_{t} = " in capsys.readouterr().out
    for line in "".join(blocks("text")).splitlines():
        assert without_numbers(line) in without_numbers(printed)
    assert "Predicts well" in Path("report.html").read_text("utf-8")
