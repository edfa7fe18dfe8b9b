from pdesift.core.search import Search
from pdesift.dynamics.simulation.simulate import simulate
from pdesift.models.definition import load_model
from pdesift.pipeline import Pipeline
from workflow.lib.figures.breakdown_curves import breakdown_figure
from workflow.lib.studies.breakdown import breakdown

SWEEPS = {
    "outliers": {"levels": [1e-9, 10], "fixed": {"share": 0.2}},
    "noise": {"levels": [0, 1]},
}


def test_a_method_without_a_cleaner_breaks_down_and_the_figure_shows_it():
    model = load_model("burgers", integrator="etdrk4")
    scores = breakdown(
        simulate(model), model, SWEEPS, seed=0, pipeline=Pipeline("str"), search=Search()
    )
    assert list(scores.right_terms) == [True, False, True, False]

    figure = breakdown_figure(scores.assign(model="burgers", method="str", seed=0), SWEEPS)
    assert figure.axes[1].lines[0].get_xydata().tolist() == [[0, 1], [100, 0]]
    assert figure.axes[0].get_title() == "in 20% of cells"
