"""Whether the standard errors of `fit` are as large as its errors."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pdesift.api.fitting import fit
from pdesift.models.definition import Model
from workflow.lib.studies.random_starts import runs_by_seed
from workflow.lib.studies.sampling.measuring import measure


def fitted_parameters(
    model: Model,
    seeds: Sequence[int],
    samplings: Mapping[str, Mapping[str, Any]],
    equation: str,
    truth: Mapping[str, float],
) -> Iterator[dict[str, Any]]:
    """A row per seed, sampling and parameter. `fit` is given no start and no bounds."""
    for seed, run in runs_by_seed(model, seeds):
        for name, options in samplings.items():
            result = fit(measure(run, seed=seed, **options), equation)
            for parameter, true in truth.items():
                yield {
                    "sampling": name,
                    "equation": equation,
                    "seed": seed,
                    "parameter": parameter,
                    "truth": true,
                    "value": result.parameters[parameter].value,
                    "stderr": result.parameters[parameter].stderr,
                    "status": result.status,
                    "estimator": result.estimator,
                }
