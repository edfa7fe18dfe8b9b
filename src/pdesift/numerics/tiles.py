"""Cut a box of cells into tiles, so that work and memory per step stay bounded."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

Box = tuple[slice, ...]


def whole(shape: Sequence[int]) -> Box:
    return tuple(slice(0, n) for n in shape)


def tile_counts(shape: Sequence[float], max_cells: float, max_side: float = np.inf) -> list[int]:
    """How many parts to cut each axis into. The longest side is always cut first."""
    counts = [1] * len(shape)
    while True:
        sides = [n / count for n, count in zip(shape, counts, strict=True)]
        if np.prod(sides) <= max_cells and max(sides) <= max_side:
            return counts
        counts[int(np.argmax(sides))] += 1


def split(box: Box, counts: Sequence[int]) -> list[Box]:
    cuts = (
        [side.start + (side.stop - side.start) * i // count for i in range(count + 1)]
        for side, count in zip(box, counts, strict=True)
    )
    return list(product(*([slice(*ends) for ends in pairwise(cut)] for cut in cuts)))


def widened(tile: Box, margin: int) -> tuple[Box, Box]:
    """The tile with a margin, which may reach past the end, and where the tile lies within that."""
    wide = tuple(slice(max(side.start - margin, 0), side.stop + margin) for side in tile)
    pairs = zip(tile, wide, strict=True)
    return wide, tuple(slice(own.start - w.start, own.stop - w.start) for own, w in pairs)
