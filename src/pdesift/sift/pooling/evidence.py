"""What one block says of a claim, and what all of them say together.

The weak form is a sum over blocks. Each is linearised about the claim, so that one Gauss-Newton
step on the added sums fits the claim's numbers to all the data.
"""

from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import names
from pdesift.numerics.arrays import sample
from pdesift.numerics.qr import least_squares
from pdesift.sift.parameters.linearisation import Sums
from pdesift.sift.parameters.outcome import covariance_from
from pdesift.sift.pooling.claims import Claim
from pdesift.sift.repair import clean
from pdesift.sift.sampling import is_sparse
from pdesift.sift.thresholds import FAINTEST, INCONSISTENT, NOISE_ALLOWANCE, SYSTEMATIC
from pdesift.sift.verdict.weak_form import has_signal


class Evidence(NamedTuple):
    sums: Sums
    cells: int
    # Per equation, in units of the noise's variance: the mean square of the residual, of the
    # left-hand side, and of what other values would take from the residual, if that is no chance.
    # They are NaN for an equation whose field holds no signal in this block.
    misfits: np.ndarray
    wholes: np.ndarray
    gains: np.ndarray

    def objection(self, usual_misfits: np.ndarray) -> float:
        """What the claim misses here beyond the noise, over what a solver's error could explain."""
        beyond = self.misfits - NOISE_ALLOWANCE * np.fmax(usual_misfits, 1)
        return float(np.nanmax(np.maximum(beyond, self.gains) / self.wholes)) / SYSTEMATIC**2


def spreads(runs: Sequence[xr.Dataset]) -> dict[str, float]:
    """Each field's largest standard deviation in any run."""
    return {
        name: max(float(np.nanstd(sample(run.variables[name].values, 100_000))) for run in runs)
        for name in names(runs[0], "field")
    }


@np.errstate(all="ignore")
def evidence(claim: Claim, largest: Mapping[str, float], run: xr.Dataset) -> Evidence | None:
    """None if the block holds nothing but noise, rounding errors or gaps."""
    if is_sparse(run):
        return None
    run = clean(run)
    faint = {name: spread < FAINTEST * largest[name] for name, spread in spreads([run]).items()}
    if all(faint.values()):
        return None
    try:
        fit = claim.on(run)
    except (InputError, FloatingPointError):  # Too many gaps, or a term that is undefined here.
        return None
    heard = [not faint[design.plan.lhs.name] and has_signal(design) for design in fit.designs]
    if not any(heard):
        return None
    fit.keep(heard)
    sums = fit.sums(bool(names(run, "error")))
    inverse = covariance_from(sums.noise, claim.values, claim.scales)
    by_chance = sums.gradient @ inverse @ sums.gradient < len(inverse) + INCONSISTENT**2
    step = least_squares(*fit.real_system())
    gains = [np.mean(np.abs(jacobian @ step) ** 2) / 2 for jacobian in fit.jacobians]
    by_equation = np.full((3, len(heard)), np.nan)
    by_equation[:, heard] = (
        fit.misfits(fit.weighted),
        fit.wholes(),
        np.array(gains) * (not by_chance),
    )
    return Evidence(sums, prod(run.sizes.values()), *by_equation)


def pooled(claim: Claim, blocks: Sequence[Evidence]) -> tuple[np.ndarray, np.ndarray]:
    """The values that suit all blocks, and their covariance. Misfit lowers a block's weight."""
    weights = np.array(
        [1 / max(np.nanmean(block.misfits) / NOISE_ALLOWANCE, 1) for block in blocks]
    )
    information, gradient, noise, excess = map(
        np.array, zip(*(b.sums for b in blocks), strict=True)
    )
    total = Sums(
        np.tensordot(weights, information, 1),
        weights @ gradient,
        np.tensordot(weights**2, noise, 1),
        weights @ excess,
    )
    values = claim.values + total.inverse(claim.values, claim.scales) @ total.gradient
    return values, total.covariance(values, claim.scales)
