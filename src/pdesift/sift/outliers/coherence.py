"""Give back flagged cells that are signal: sharp or fast features, which no smooth refill follows.

An outlier's error is independent of those around it. What a refill takes from a feature goes on
in the next cell, or in the next frame along the feature's path.
"""

from itertools import product

import numpy as np

from pdesift.numerics.arrays import sample
from pdesift.sift.thresholds import BEYOND_CHANCE, COHERENT

# The fastest motion that is looked for, in cells per frame, by the number of axes.
FASTEST = {2: 6, 3: 3, 4: 1}
# A line or patch that is shifted as a whole is coherent too, but its errors vary by less than this.
SHIFTED = 0.25
MOST_LAGS = 4


def is_signal(errors: np.ndarray, cells: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Which of the flagged `cells` belong to features. `errors` is measured minus refilled."""
    signs = np.zeros(shape, np.int8)
    signs.flat[cells] = np.sign(errors.real)
    reach, ndim = FASTEST[len(shape)], len(shape)
    lags = [(1, *shift) for shift in product(range(-reach, reach + 1), repeat=ndim - 1)]
    lags += [tuple(int(other == axis) for other in range(ndim)) for axis in range(1, ndim)]
    offsets = np.array(lags) @ (np.array(signs.strides) // signs.itemsize)

    def agreement(some: np.ndarray, steps: np.ndarray) -> np.ndarray:
        return signs.take(some) * signs.take(some + steps[:, None], mode="wrap")

    # One-sided outliers agree by chance as often as they are dense.
    chance = float(np.mean(signs.take(cells))) ** 2 * len(cells) / signs.size
    overall = agreement(sample(cells, 1000), offsets).mean(axis=1) - chance
    if overall.max() < COHERENT / 2:
        return np.zeros(len(cells), bool)
    from scipy.ndimage import label, maximum_filter  # slow to import, and seldom needed

    clusters = label(maximum_filter(signs != 0, 3))[0].take(cells)
    counts = np.maximum(np.bincount(clusters), 1)
    best = agreement(cells, offsets[np.argsort(-overall)[:MOST_LAGS]])
    agreed = np.max([np.bincount(clusters, row) for row in best], axis=0) - chance * counts
    means = np.bincount(clusters, errors.real) / counts
    varied = (
        np.bincount(clusters, np.abs(errors - means[clusters]) ** 2) / counts
        > (SHIFTED * means) ** 2
    )
    features = (
        varied
        & (agreed > COHERENT * counts)
        & (agreed > BEYOND_CHANCE * (counts * COHERENT) ** 0.5)
    )
    # Where features make up most of what was flagged, the specks among them are their like.
    if counts[features].sum() > len(cells) / 2:
        features |= (
            np.bincount(clusters, np.abs(errors)) / counts
            <= np.abs(errors[features[clusters]]).max()
        )
    return features[clusters]
