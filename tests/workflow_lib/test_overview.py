import pytest
from PIL import Image

from workflow.lib.figures.overview import overview_figure, save_small
from workflow.lib.overview import overview


def test_the_readmes_picture_shows_the_true_equation_and_a_close_prediction(tmp_path):
    result, fields = overview()
    found = {str(term): c for term, c in result.equations[0].major.items()}
    assert found == pytest.approx({"u*u_x": -1, "u_xx": -1, "u_xxxx": -1}, rel=0.01)
    assert (fields["predicted"] - fields["true"]).std() < 0.1 * fields["true"].std()
    save_small(overview_figure(result, fields), tmp_path / "overview.png")
    assert Image.open(tmp_path / "overview.png").mode == "P"
