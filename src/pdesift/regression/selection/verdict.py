"""Whether the data supports an equation."""

import numpy as np

from pdesift.regression.selection.estimate import NOISE_ALLOWANCE, Estimate
from pdesift.regression.selection.fitting import Fit

# Sizes here are root mean squares. A misfit up to this share of the left-hand side is put down to
# the errors of a numerical solver or of the sampling.
SYSTEMATIC = 0.01
# No equation is accepted that leaves more than this share unexplained, however noisy the data.
MOST_UNEXPLAINED = 0.7
# The noise is read from the finest scales. Under the signal it can be this many times larger: a
# little for white noise; more after repair, whose errors sit where the field is steep; and much
# more if the noise was filtered. That is believed only if all the other terms together would not
# divide the misfit by `PLATEAU`, and up to a share `MOST_DOUBTFUL`.
DOUBT = {"white": 3.0, "repaired": 10.0, "filtered": 50.0}
PLATEAU = 2.0
MOST_DOUBTFUL = 0.33


def within_noise(estimate: Estimate) -> bool:
    beyond = estimate.unexplained * (1 - NOISE_ALLOWANCE / max(estimate.misfit, 1e-300))
    return beyond <= SYSTEMATIC**2 and estimate.unexplained <= MOST_UNEXPLAINED**2


def on_plateau(found: Fit) -> bool:
    small = found.estimate.unexplained <= MOST_DOUBTFUL**2
    return small and found.choice.rss <= PLATEAU**2 * found.choice.least_rss


def supported(found: Fit) -> bool:
    library = found.estimate.design.library
    kind = "white"
    if max(library.about["repaired_share"].values(), default=0) > 0.005:
        kind = "repaired"
    if np.median([patch.colour for patch in library.patches]) > 10:
        kind = "filtered"
    doubtful = found.estimate.misfit <= DOUBT[kind] ** 2 and on_plateau(found)
    return within_noise(found.estimate) or doubtful
