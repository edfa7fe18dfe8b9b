"""Judge whether samples fill enough of the grid that their coordinates span to be kept on it."""

import numpy as np

# Samples on this share of the cells make a grid, however they lie.
GOOD_FILL = 0.25
# Down to this share they do if they lie side by side, as in a winding channel.
MIN_FILL = 0.1


def fills_grid(present: np.ndarray) -> bool:
    count = np.count_nonzero(present)
    if count >= GOOD_FILL * present.size:
        return True
    turned = (np.moveaxis(present, axis, 0) for axis, n in enumerate(present.shape) if n > 1)
    return all(np.count_nonzero(cells[1:] & cells[:-1]) >= count / 2 for cells in turned)
