"""Whether the data supports an equation."""

import numpy as np

from pdesift.sift.verdict.status import MOST_UNEXPLAINED, SYSTEMATIC
from pdesift.sift.weak_fit.estimate import NOISE_ALLOWANCE
from pdesift.sift.weak_fit.fitting import Fit

# Sizes here are root mean squares.
# No equation is accepted if the field's power is less than this many times the noise's.
LEAST_SIGNAL = 4.0
# Past this share of outliers the repair misses some, and only a near-exact fit is believed.
MOST_OUTLIERS = 0.35
# The noise is read from the finest scales. Under the signal it can be larger: a little for white
# noise; more after repair, whose errors sit where the field is steep; and much more if it was
# filtered. For each kind: how many times larger, and up to which share of the left-hand side.
NOISE_UNDERESTIMATE = {
    "white": [(3, 0.2)],
    "repaired": [(4, 0.3), (20, 0.1)],
    "filtered": [(50, 0.33)],
}
# That is believed only if all the other terms together would not divide the misfit by this.
PLATEAU = 2.0
# Enough terms fit any smooth field, each gaining a little. So an equation that is long, or that
# needs the allowance `SYSTEMATIC`, must owe its fit to its last term: without that term the misfit
# beyond the noise is this many times larger.
ELBOW = 4.0
LONG = {"constant": 6, "varying": 4}


def has_signal(found: Fit) -> bool:
    return found.estimate.design.signal >= LEAST_SIGNAL


def _explains_signal(found: Fit) -> bool:
    return found.estimate.unexplained <= MOST_UNEXPLAINED**2 and has_signal(found)


def within_noise(found: Fit) -> bool:
    estimate = found.estimate
    beyond = estimate.unexplained * (1 - NOISE_ALLOWANCE / max(estimate.misfit, 1e-300))
    if (_is_long(found) or (beyond > 0 and not on_plateau(found))) and not _has_elbow(found):
        return False
    return beyond <= SYSTEMATIC**2 and _explains_signal(found)


def _is_long(found: Fit) -> bool:
    kind = "constant" if found.estimate.design.functions == 1 else "varying"
    return len(found.estimate.terms) >= LONG[kind]


def _has_elbow(found: Fit) -> bool:
    choice, noise = found.choice, found.estimate.weighted.numbers
    shorter = [
        choice.search.found[s] for s in choice.leaders() if len(s) < len(found.estimate.terms)
    ]
    rss = found.estimate.misfit * noise
    from_noise = min(rss, noise)
    left = max(rss - from_noise, noise**0.5)
    return min(shorter, default=choice.total) - from_noise >= ELBOW**2 * left


def on_plateau(found: Fit) -> bool:
    return found.choice.rss <= PLATEAU**2 * found.choice.least_rss


def overwhelmed(found: Fit) -> bool:
    """Whether so many cells were outliers that those still left could be what the terms fit."""
    many = found.estimate.design.library.outlier_share > MOST_OUTLIERS
    return many and found.estimate.unexplained > SYSTEMATIC**2


def supported(found: Fit) -> bool:
    if overwhelmed(found):
        return False
    if within_noise(found):
        return True
    estimate, library = found.estimate, found.estimate.design.library
    repaired = max(library.about["repaired_share"].values(), default=0)
    kind = "repaired" if repaired > 0.005 else "white"
    if repaired < 0.05 and np.median([patch.colour for patch in library.patches]) > 10:
        kind = "filtered"
    beyond = estimate.unexplained * (1 - 1 / max(estimate.misfit, 1))
    close = any(
        estimate.misfit <= times**2 and beyond <= share**2
        for times, share in NOISE_UNDERESTIMATE[kind]
    )
    short = not _is_long(found) or _has_elbow(found)
    return close and short and _explains_signal(found) and on_plateau(found)
