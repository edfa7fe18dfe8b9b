"""A last step towards the most likely coefficients, with the correlations between the rows.

The tapers' ramps put the same noise into many rows. Weighting by the full covariance C sees
through that, and cuts the errors by about a third where noise limits them.
"""

import numpy as np

from pdesift.numerics.conjugate_gradients import conjugate_gradients
from pdesift.sift.thresholds import NOISE_ALLOWANCE
from pdesift.sift.weak_fit.estimate import Estimate

# With more rows the step still lowers the error, but can double the time of a discovery.
MAX_ROWS = 500
# Added to C, whose diagonal is 1, for the noise that it leaves out.
RIDGE = 0.04
MAX_STEPS = 12
TOLERANCE = 0.06


def generalised_least_squares(estimate: Estimate) -> Estimate:
    """One Newton step on r' C^-1 r, for constant coefficients of a real field in white noise."""
    design, weighted, terms = estimate.design, estimate.weighted, estimate.terms
    patches = design.library.patches
    simple = len(patches) == 1 and design.is_real
    noisy = patches[0].colour < 2 and estimate.misfit < NOISE_ALLOWANCE
    if not (simple and noisy and len(design.target) <= MAX_ROWS) or patches[0].has_jumps:
        return estimate
    scale = np.sqrt(2 / weighted.variance)[:, None]
    residual = design.noises[0].operator(np.r_[1, -estimate.model[:, 0]])

    def covariance(rows: np.ndarray) -> np.ndarray:
        return scale * residual.rows(residual.influence(scale * rows.conj())) + RIDGE * rows

    columns = weighted.columns[:, terms, 0]
    right = np.column_stack([columns, scale[:, 0] * design.residual(estimate.model)])
    solved = conjugate_gradients(covariance, right, rtol=TOLERANCE, max_iterations=MAX_STEPS).values
    pull = scale * solved[:, -1:].conj()
    # The columns' own share of the most likely noise is taken out, or the step would be biased.
    likely = residual.influence(pull)
    shares = [
        design.noises[0].operator(np.eye(len(estimate.model) + 1)[term + 1]).influence(pull)
        for term in terms
    ]
    bias = [sum(np.vdot(share[source], likely[source]) for source in share) for share in shares]
    gradient = (pull[:, 0] @ design.columns[:, terms, 0]).real - bias

    norms = np.linalg.norm(columns, axis=0)
    curvature = ((columns / norms).conj().T @ (solved[:, :-1] / norms)).real
    inverse = np.linalg.pinv((curvature + curvature.T) / 2) / np.outer(norms, norms)
    model = estimate.model.copy()
    model[terms, 0] += inverse @ gradient
    return estimate.replaced(model, inverse)
