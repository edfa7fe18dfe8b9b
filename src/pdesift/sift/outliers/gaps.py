"""Regions that cannot be refilled: large holes and fixed obstacles."""

import numpy as np

from pdesift.numerics.arrays import window_sum

# A gap is a hole if it holds a box that reaches this far from a cell along every axis...
HOLE_REACH = 4
# ...or, if it lasts the whole run, along every space axis.
OBSTACLE_REACH = 1


def find_holes(missing: np.ndarray) -> np.ndarray | None:
    """The missing cells that are too far from measured ones to be guessed, if there are any."""
    if not missing.any():
        return None
    always = np.asarray(missing.all(axis=0))
    holes = _wide_parts(missing, HOLE_REACH) | _wide_parts(always, OBSTACLE_REACH)
    return holes if holes.any() else None


def _wide_parts(missing: np.ndarray, reach: int) -> np.ndarray:
    # Sums of booleans are logical ors: this erodes, then grows back over the rim.
    cores = ~window_sum(~missing, reach)
    return missing & window_sum(cores, reach + 2) if cores.any() else cores
