import pytest
from support.workflow import Project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("supplement"), {})


def test_the_target_plans_every_table_and_figure(project):
    tables = {f"figures/supplement/table_s{number}.md" for number in range(1, 10)}
    figures = {f"figures/supplement/figure_s{number}.pdf" for number in range(2, 15)}
    assert {"data/supplement_scores.csv", *tables, *figures} <= project.planned("supplement")


def test_a_misspelt_key_stops_the_target_before_any_job(project):
    changes = {"supplement": {"examples": {"kdv": {"pde_find": {"nosy": {}}}}}}
    process = project.start("supplement", "--cores", "1", changes=changes)
    output, _ = process.communicate()
    assert process.returncode and "supplement.examples.kdv.pde_find" in output
    assert not (project.folder / "data").exists()
