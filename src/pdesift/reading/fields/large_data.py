"""Choose the blocks that stand for data too large to load."""

import math
from collections.abc import Sequence

import numpy as np

from pdesift.numerics.tiles import Box, whole
from pdesift.reading import limits

MAX_BLOCKS = 4
# Fewer and larger blocks are better than blocks narrower than this.
WIDE_ENOUGH = 256


def plan_blocks(shapes: Sequence[tuple[int, ...]], variables: int) -> list[list[Box]]:
    """For each run the windows to read: wide, disjoint and spread evenly. Some may get none."""
    budget = limits.SAMPLED_VALUES // variables
    allowance = budget // min(len(shapes), MAX_BLOCKS)
    typical = np.mean([min(math.prod(shape), allowance) for shape in shapes])
    count = min(len(shapes), int(budget // typical))
    taken = set(np.linspace(0, len(shapes) - 1, count).round().astype(int))
    most = max(1, MAX_BLOCKS // len(shapes))
    return [_windows(s, allowance, most) if i in taken else [] for i, s in enumerate(shapes)]


def _windows(shape: tuple[int, ...], cells: int, most: int) -> list[Box]:
    if math.prod(shape) <= cells:
        return [whole(shape)]
    for count in range(most, min(most, 2) - 1, -1):
        sides = _block_shape(shape, cells // count)
        if all(side >= min(n, WIDE_ENOUGH) for side, n in zip(sides, shape, strict=True)):
            break
    # The blocks follow each other along the roomiest axis, which keeps them apart. On the other
    # axes they take their places in another order, so that they do not all lie on the diagonal.
    lead = max(range(len(shape)), key=lambda axis: shape[axis] / sides[axis])
    sides[lead] = min(sides[lead], shape[lead] // count)
    shuffled = [*range(1, count, 2), *range(0, count, 2)]
    windows = []
    for block in range(count):
        window = []
        for axis, (length, side) in enumerate(zip(shape, sides, strict=True)):
            place = block if axis == lead else shuffled[(block + axis) % count]
            start = (2 * place + 1) * length // (2 * count) - side // 2
            start = min(max(start, 0), length - side)
            window.append(slice(start, start + side))
        windows.append(tuple(window))
    return windows


def _block_shape(shape: tuple[int, ...], cells: int) -> list[int]:
    """As near a cube as can be, with short axes whole."""
    sides = list(shape)
    for rank, axis in enumerate(np.argsort(shape)):
        left = len(shape) - rank
        fair = cells ** (1 / left)
        short = shape[axis] <= (1.3 * fair if left > 1 else fair)
        sides[axis] = shape[axis] if short else int(fair)
        cells //= sides[axis]
    return sides
