"""Noise that is correlated between cells. It is weak at fine scales, so only a residual shows it."""

from dataclasses import replace

import numpy as np

from pdesift.library.weak_form.system import WeakLibrary
from pdesift.regression.selection.estimate import Estimate

STRONGEST_ROWS = 40
# Rows are kept if their power is this many times the noise's.
ABOVE = 3.0
# Gaussian noise has a kurtosis of 3. A missing term acts where the field is active, and has more.
MAX_KURTOSIS = 4.5


def with_correlated_noise(estimate: Estimate) -> WeakLibrary | None:
    """The library with its noise raised to the residual's level, if the data bears that level out.

    It does if there are many modes of about that power, and the equation explains none of them.
    """
    library, name = estimate.design.library, estimate.design.plan.lhs.name
    noise = np.concatenate([patch.noise[name] for patch in library.patches])
    power = np.concatenate([patch.power[name] for patch in library.patches])
    # The power of the noise that would cause each row's residual.
    implied = (
        np.abs(estimate.design.residual(estimate.model)) ** 2 / estimate.weighted.variance * noise
    )
    level = implied[np.argsort(-power)[:STRONGEST_ROWS]].mean()
    near, kept = (power > level / 10) & (power < ABOVE * level), power >= ABOVE * level
    if near.sum() < 50 or kept.sum() < 30 or np.median(implied[near] / power[near]) < 0.3:
        return None

    patches, columns = [], []
    parts = (
        library.by_patch(each) for each in (kept, np.maximum(level / noise, 1), library.columns)
    )
    for patch, rows, factor, block in zip(library.patches, *parts, strict=True):
        if rows.any():
            raised = {field: (values * factor)[rows] for field, values in patch.noise.items()}
            powers = {field: values[rows] for field, values in patch.power.items()}
            patches.append(
                replace(patch, modes=patch.modes[:, rows], noise=raised, power=powers, colour=1)
            )
            columns.append(block[rows])
    levels = library.about["noise_level"]
    share = max(levels[name], float(np.minimum(power, level).sum() / power.sum()) ** 0.5)
    about = library.about | {"noise_level": levels | {name: share}}
    return replace(library, patches=patches, columns=np.concatenate(columns), about=about)


def looks_like_noise(estimate: Estimate) -> bool:
    """Whether the residual is spread over space and time as evenly as Gaussian noise."""
    library = estimate.design.library
    scaled = estimate.design.residual(estimate.model).conj() / np.sqrt(estimate.weighted.variance)
    kurtoses = []
    for patch, rows in zip(library.patches, library.by_patch(scaled), strict=True):
        field = patch.synthesise(rows[:, None], [0] * len(patch.dims))[0].real
        inside = field[np.ix_(*(axis.taper > 0.8 for axis in patch.axes))]
        kurtoses.append(np.mean(inside**4) / max(np.mean(inside**2) ** 2, 1e-300))
    return bool(np.median(kurtoses) < MAX_KURTOSIS)
