import pytest
from support.workflow import ROOT

from workflow.lib.planning.analysis import method_modules
from workflow.lib.planning.digest import script_digest, script_sources

SCRIPTS = sorted(path.stem for path in (ROOT / "scripts").glob("[!_]*.py"))
LIB = ROOT / "workflow" / "lib"


def scripts_that_use(file):
    return {script for script in SCRIPTS if LIB / file in script_sources(script)}


@pytest.mark.parametrize(
    ("file", "scripts"),
    [
        ("tables/paper_tables.py", {"tabulate_scores"}),
        ("tables/generality_page.py", {"tabulate_generality"}),
        ("tables/supplement/cells.py", {"tabulate_study", "tabulate_example"}),
        ("figures/low_rank.py", {"plot_low_rank"}),
        ("stage_files.py", {"identify", "build_library", "regress"}),
        ("studies/in_memory.py", {"sweep_corruption", "try_damages"}),
    ],
)
def test_a_module_counts_for_just_the_scripts_that_import_it(file, scripts):
    assert scripts_that_use(file) == scripts


def test_every_module_but_the_planning_counts_for_some_script():
    used = set().union(*map(script_sources, SCRIPTS))
    unused = {path for path in LIB.rglob("[!_]*.py") if path not in used}
    assert unused == set(LIB.glob("planning/[!_]*.py"))


def test_modules_that_are_loaded_by_name_count():
    digests = {script_digest("regress", *method_modules(method)) for method in ("str", "dlrsr")}
    assert len(digests | {script_digest("regress")}) == 3


def test_a_module_that_has_moved_is_not_passed_over():
    with pytest.raises(ModuleNotFoundError, match="pdesift.classic.gone"):
        script_digest("regress", "pdesift.classic.gone")
