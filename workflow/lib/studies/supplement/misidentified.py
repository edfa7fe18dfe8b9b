"""Section 4.1: what the equations from an incomplete library do, from the true model's start."""

import pandas as pd
import xarray as xr

from pdesift.dynamics.simulation.simulate import simulate_equations
from pdesift.models.definition import Model
from workflow.lib.labels import method_label
from workflow.lib.studies.supplement.published import Published, published_equations


def simulate_misidentified(model: Model, records: pd.DataFrame, published: Published) -> xr.Dataset:
    """A solution per source of an equation, with a `title`. It is NaN once it has diverged."""
    theirs = published_equations(published["incomplete_library"][records.example.iloc[0]])
    sources = {"published": theirs}
    for run in records.itertuples():
        verdict = "" if run.status != "no_equation" else ": no equation\n(its best attempt)"
        sources[method_label(run.variant) + verdict] = run.result.equations
    solutions = {}
    for index, (title, equations) in enumerate(sources.items()):
        field = simulate_equations(model, equations)[model.fields[0]]
        solutions[f"solution_{index}"] = field.assign_attrs(title=title)
    return xr.Dataset(solutions)
