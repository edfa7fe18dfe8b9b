"""Noise that is correlated between cells: weak at fine scales, so only a residual shows it."""

from dataclasses import replace

import numpy as np

from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.estimate import NOISE_ALLOWANCE, Estimate
from pdesift.sift.weak_fit.fitting import Fit, fit
from pdesift.sift.weak_fit.pruning import on_plateau, prune
from pdesift.sift.weak_form.weak_library import WeakLibrary

STRONGEST_ROWS = 40
# Rows are kept if their power is this many times the noise's.
ABOVE = 3.0
# Gaussian noise has a kurtosis of 3. A missing term acts where the field is active, and has more.
MAX_KURTOSIS = 4.5
ROUNDS = 3
LARGEST_NOISE_SHARE = 0.33


def fit_in_correlated_noise(estimate: Estimate) -> tuple[Fit, float] | None:
    """The fit with the noise raised to the residual's, and that noise level, if it is borne out.

    It is if there are many modes of about that power, the equation explains none of them, and
    what it leaves over looks like noise.
    """
    design, model = estimate.design, estimate.model
    library, name = design.library, design.plan.lhs.name
    noise = np.concatenate([patch.noise[name] for patch in library.patches])
    power = np.concatenate([patch.power[name] for patch in library.patches])
    strongest = np.argsort(-power)[:STRONGEST_ROWS]
    for _ in range(ROUNDS):
        # The power of the noise that would cause each row's residual.
        implied = np.abs(design.residual(model)) ** 2 / design.row_variances(model) * noise
        level = min(implied[strongest].mean(), power[strongest[-1]] / ABOVE)
        near = (power > level / 10) & (power < ABOVE * level)
        if near.sum() < 50 or np.median(implied[near] / power[near]) < 0.3:
            return None
        noisier = _with_noise(library, power >= ABOVE * level * 0.999, np.maximum(level / noise, 1))
        found = prune(fit(Design(noisier, design.plan)))
        model = found.estimate.model
    good = found.estimate.unexplained <= LARGEST_NOISE_SHARE**2 and on_plateau(found)
    if not (good and found.estimate.misfit < NOISE_ALLOWANCE and _looks_like_noise(found.estimate)):
        return None
    return found, float(np.minimum(power, level).sum() / power.sum()) ** 0.5


def _with_noise(library: WeakLibrary, kept: np.ndarray, factors: np.ndarray) -> WeakLibrary:
    patches, columns = [], []
    parts = map(library.by_patch, (kept, factors, library.columns))
    for patch, rows, factor, block in zip(library.patches, *parts, strict=True):
        if rows.any():
            noise = {field: (values * factor)[rows] for field, values in patch.noise.items()}
            power = {field: values[rows] for field, values in patch.power.items()}
            patches.append(
                replace(patch, modes=patch.modes[:, rows], noise=noise, power=power, colour=1)
            )
            columns.append(block[rows])
    return replace(library, patches=patches, columns=np.concatenate(columns))


def _looks_like_noise(estimate: Estimate) -> bool:
    """Whether the residual is spread over space and time as evenly as Gaussian noise."""
    library = estimate.design.library
    scaled = estimate.design.residual(estimate.model).conj() / np.sqrt(estimate.weighted.variance)
    kurtoses = []
    for patch, rows in zip(library.patches, library.by_patch(scaled), strict=True):
        field = patch.synthesise(rows[:, None], [0] * len(patch.dims))[0].real
        inside = field[np.ix_(*(axis.taper > 0.8 for axis in patch.axes))]
        kurtoses.append(np.mean(inside**4) / max(np.mean(inside**2) ** 2, 1e-300))
    return bool(np.median(kurtoses) < MAX_KURTOSIS)
