"""A model's clean run for each seed of a study."""

from collections.abc import Iterator, Sequence

import xarray as xr

from pdesift.dynamics.simulation.simulate import simulate
from pdesift.models.definition import Model


def runs_by_seed(model: Model, seeds: Sequence[int]) -> Iterator[tuple[int, xr.Dataset]]:
    """The seed draws the start, if the model's is random. Otherwise all seeds share one run."""
    random = "seed" in (getattr(model.solver or model.start, "__kwdefaults__", None) or {})
    shared = None if random else simulate(model)
    for seed in seeds:
        yield seed, simulate(model, parameters={"seed": seed}) if shared is None else shared
