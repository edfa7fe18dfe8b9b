"""Take an answer from the chosen blocks of large data to all of its blocks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import prod

import numpy as np
import xarray as xr

from pdesift.core.result import Result
from pdesift.core.search import Search
from pdesift.pipeline import Pipeline
from pdesift.reading.large.sampling import LargeData
from pdesift.sift.pooling.claims import Claim, Coefficients
from pdesift.sift.pooling.evidence import evidence, pooled, spreads

Runs = list[xr.Dataset]
# A result, and the raw and the cleaned runs that it was found in.
Answer = tuple[Result, Runs, Runs]
# So many of the blocks that object the most join the search, which is then repeated once.
MOST_ADDED = 2


def discovered_in_all(
    answer: Answer, large: LargeData, pipeline: Pipeline, search: Search
) -> Answer:
    return on_every_block(
        answer, large, partial(Coefficients, search=search), partial(pipeline.run, search=search)
    )


def on_every_block(
    answer: Answer,
    large: LargeData,
    claim_of: Callable[[Result, Sequence[xr.Dataset]], Claim],
    search_again: Callable[[Runs], tuple[Result, Runs]] | None,
) -> Answer:
    """With the numbers and the verdict of all the data, where the kind of result allows that."""
    result, runs, cleaned = answer
    constant = not any(equation.grid for equation in result.equations)
    if result.estimator != "weak_form" or result.status == "no_equation" or not constant:
        return _noted(result, "The other blocks took no further part."), runs, cleaned
    claim, every = claim_of(result, cleaned), large.blocks.all()
    outcomes = large.map(partial(evidence, claim, spreads(cleaned)), "Fitting every block")
    heard = [(block, own) for block, own in zip(every, outcomes, strict=True) if own]
    if not (usual := [own.misfits for block, own in heard if block in large.chosen]):
        return _noted(result, "The other blocks took no further part."), runs, cleaned
    typical = np.ma.median(np.ma.masked_invalid(usual), axis=0).filled(np.nan)
    objections = np.array([own.objection(typical) for _, own in heard])
    against = [heard[i][0] for i in np.argsort(-objections)[: np.count_nonzero(objections > 1)]]

    unseen = [block for block in against if block not in large.chosen][:MOST_ADDED]
    if unseen and search_again and result.status != "approximate":
        more = [*runs, *filter(None, map(large.load, unseen))]
        other, other_cleaned = search_again(more)
        # Otherwise no one equation holds in both kinds of block, and the first says more.
        if other.status in ("found", "ambiguous"):
            places = "; ".join(map(large.place, unseen))
            other = _noted(other, f"The search was repeated with further blocks, at {places}.")
            large = replace(large, chosen=[*large.chosen, *unseen])
            return on_every_block((other, more, other_cleaned), large, claim_of, None)

    agreeing = [own for block, own in heard if block not in against]
    # An approximate equation misses everywhere, and all blocks have their say in its numbers.
    blocks = [own for _, own in heard] if result.status == "approximate" else agreeing
    corrected = claim.corrected(*pooled(claim, blocks)) if blocks else None
    share = sum(own.cells for _, own in heard) / sum(prod(p.shape) for p in large.blocks.plans)
    result = _noted(
        corrected or result,
        f"The {'coefficients and the verdict come' if corrected else 'verdict comes'} from all "
        f"{len(heard)} blocks that hold a signal, which are {100 * share:.3g}% of the data."
        + " The others hold only noise, gaps or a constant."
        * (len(heard) < len(every)),
    )
    if against:
        result.doubt(
            f"it fails in {len(against)} of the blocks, most of all at {large.place(against[0])}"
        )
    return result, runs, cleaned


def _noted(result: Result, note: str) -> Result:
    return replace(result, notes=[*result.notes, note])
