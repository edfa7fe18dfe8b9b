import shutil
import subprocess

import pytest

from pdesift.report.notation import LATEX

NAMES = ["θ", "Δp", "µ", "Α", "ϕ", "température", "c₂", "T°", "温度", "é", "a_b%", "π"]


def test_names_are_written_in_ascii():
    assert [LATEX.name(name) for name in NAMES[:3]] == [
        r"{\theta}",
        r"\mathrm{{\Delta}p}",
        r"{\mu}",
    ]
    assert all(LATEX.name(name).isascii() for name in NAMES)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_names_compile(tmp_path):
    maths = " ".join(f"${LATEX.name(name)}_{{t}}^2$" for name in NAMES)
    page = rf"\documentclass{{article}}\begin{{document}}{maths}\end{{document}}"
    (tmp_path / "a.tex").write_text(page)
    subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "a.tex"], cwd=tmp_path, check=True)
