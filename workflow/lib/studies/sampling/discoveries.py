"""Whether `discover` finds a model's equation in samples of it."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pdesift.api.discovery import discover
from pdesift.models.definition import Model
from workflow.lib.scoring import score
from workflow.lib.studies.random_starts import runs_by_seed
from workflow.lib.studies.sampling.measuring import measure


def discoveries(
    model: Model, seeds: Sequence[int], samplings: Mapping[str, Mapping[str, Any]]
) -> Iterator[dict[str, Any]]:
    """A row per seed and sampling. A sampling has the arguments of `measure`."""
    (lhs,) = model.equations
    for seed, run in runs_by_seed(model, seeds):
        for name, options in samplings.items():
            data = measure(run, seed=seed, **options)
            start = time.process_time()
            result = discover(data, lhs=lhs)
            seconds = round(time.process_time() - start, 3)
            (equation,), found = result.equations, score(result, model)
            rivals = (replace(result, equations=[other]) for other in equation.alternatives)
            yield {
                "sampling": name,
                **options,
                "seed": seed,
                "right_terms": found.right_terms,
                "error_percent": found.error_percent,
                "status": result.status,
                "listed": any(score(rival, model).right_terms for rival in rivals),
                "terms": " ".join(map(str, equation.coefficients)),
                "cpu_seconds": seconds,
            }
