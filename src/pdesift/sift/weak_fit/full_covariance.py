"""A last step towards the most likely coefficients, with the correlations between the rows.

The tapers' ramps put the same noise into many rows. Weighting by the full covariance C sees
through that, and cuts the errors by a third to a half where noise limits them.
"""

import numpy as np

from pdesift.numerics.arrays import as_complex, as_real
from pdesift.numerics.conjugate_gradients import conjugate_gradients
from pdesift.sift.thresholds import NEARLY_WHITE, NOISE_ALLOWANCE
from pdesift.sift.weak_fit.estimate import Estimate, noise_scale
from pdesift.sift.weak_fit.noise_operator import NoiseOperator

# More rows come with more dimensions, where the step costs more than all the rest.
MAX_ROWS = 1200
# Noise under this share of the field's spread hardly moves the coefficients.
LEAST_NOISE = 0.005
# Added to C, whose diagonal is 1, for the noise that it leaves out.
RIDGE = 0.04
MAX_STEPS = 12
TOLERANCE = 0.06


def generalised_least_squares(estimate: Estimate) -> Estimate:
    """One Newton step on r' C^-1 r, for constant coefficients of a real field in white noise."""
    design, weighted, terms = estimate.design, estimate.weighted, estimate.terms
    patches = design.library.patches
    simple = len(patches) == 1 and design.is_real and not design.library.before_mixing
    noisy = max(design.library.about["noise_level"].values()) > LEAST_NOISE
    white = patches[0].colour < NEARLY_WHITE and estimate.misfit < NOISE_ALLOWANCE
    if not (simple and noisy and white and len(design.target) <= MAX_ROWS) or patches[0].has_jumps:
        return estimate
    scale = weighted.scale[:, None]
    residual = design.noises[0].operator(np.r_[1, -estimate.model[:, 0]])
    columns = weighted.columns[:, terms, 0]
    right = np.column_stack([columns, scale[:, 0] * design.residual(estimate.model)])
    solved = _solve(residual, scale, right)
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
    return estimate.replaced(model, inverse * noise_scale(estimate.misfit))


def _solve(noise: NoiseOperator, scale: np.ndarray, right: np.ndarray) -> np.ndarray:
    """C^-1 `right`, roughly. C is applied through the cells, for which single precision will do."""
    patch, by_source = noise.patch, []
    mixing = patch.transform.mixing.astype(np.float32)
    spreading, shape = mixing.T, (-1, *patch.transform.shape)
    for source in noise.sources:
        gains = np.tile(scale * np.sqrt(patch.noise[source[0]])[:, None], (2, 1))
        typical = gains.mean()
        by_source.append((source, noise.single(source, typical), np.float32(gains / typical)))

    def covariance(rows: np.ndarray) -> np.ndarray:
        total = RIDGE * rows
        for source, own, gains in by_source:
            cells = own.to_cells(source, (spreading @ (gains * rows)).T.reshape(shape))
            total += gains * (mixing @ own.to_waves(source, cells).reshape(len(cells), -1).T)
        return total

    norms = np.linalg.norm(right, axis=0) + 1e-300
    both = (as_real(right) / norms).astype(np.float32)
    solved = conjugate_gradients(covariance, both, rtol=TOLERANCE, max_iterations=MAX_STEPS).values
    return as_complex(solved) * norms
