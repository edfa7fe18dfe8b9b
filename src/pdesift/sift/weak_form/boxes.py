"""Cover a grid with boxes that avoid its holes, its rough edges and its quiet surroundings."""

from collections.abc import Collection, Iterable
from itertools import product

import numpy as np

from pdesift.numerics.tiles import Box, whole

# The fewest cells along any axis of a box.
MIN_SIDE = 10
MAX_BOXES = 12
# The most layers that are trimmed from a rough edge.
MAX_TRIM = 5
# Large masks are searched in blocks of cells, about this many along an axis.
RESOLUTION = 96
# An end of an axis is quiet if it has less than this share of a field's variance in time.
QUIET = 0.01
# That variance is taken over about this many frames.
FRAMES = 24


def valid_boxes(missing: np.ndarray) -> list[Box]:
    """Disjoint boxes without a missing cell, largest first."""
    if not missing.any():
        return [whole(missing.shape)]
    from scipy.ndimage import distance_transform_cdt  # slow to import, and seldom needed

    edges = [np.unique(np.linspace(0, n, RESOLUTION + 1).astype(int)) for n in missing.shape]
    taken = missing
    for axis, edge in enumerate(edges):
        taken = np.logical_or.reduceat(taken, edge[:-1], axis=axis)
    boxes: list[Box] = []
    for _ in range(2 * MAX_BOXES):
        room = distance_transform_cdt(np.pad(~taken, 1))[(slice(1, -1),) * taken.ndim]
        if not room.any() or len(boxes) == MAX_BOXES:
            break
        blocks = _grow(taken, np.unravel_index(room.argmax(), room.shape))
        taken[blocks] = True
        box = tuple(
            slice(int(e[b.start]), int(e[b.stop])) for e, b in zip(edges, blocks, strict=True)
        )
        if min(side.stop - side.start for side in box) >= MIN_SIDE:
            boxes.append(box)
    return boxes


def _grow(taken: np.ndarray, seed: tuple[np.intp, ...]) -> Box:
    """Push the faces of a one-cell box outwards in turn, until each meets something."""
    box = [slice(int(i), int(i) + 1) for i in seed]
    faces = [(axis, outward) for axis in range(taken.ndim) for outward in (False, True)]
    while faces:
        for axis, outward in list(faces):
            side = box[axis]
            layer = side.stop if outward else side.start - 1
            face = (*box[:axis], slice(layer, layer + 1), *box[axis + 1 :])
            if 0 <= layer < taken.shape[axis] and not taken[face].any():
                box[axis] = slice(min(side.start, layer), max(side.stop, layer + 1))
            else:
                faces.remove((axis, outward))
    return tuple(box)


def without_rough_edges(box: Box, fields: Iterable[np.ndarray]) -> Box:
    """Trim from the box the outer layers that are far rougher than those inside them.

    Repair is least accurate there, and a start or a boundary may not be resolved.
    """
    sides = list(box)
    for values, axis in product(fields, range(len(box))):
        start, stop = sides[axis].start, sides[axis].stop
        if stop - start >= 3 * MAX_TRIM + 2 * MIN_SIDE:
            layers = np.moveaxis(values[box], axis, 0)
            first, last = (_rough_layers(layers[::step][: 2 * MAX_TRIM]) for step in (1, -1))
            sides[axis] = slice(
                max(start, box[axis].start + first), min(stop, box[axis].stop - last)
            )
    return tuple(sides)


def _rough_layers(layers: np.ndarray) -> int:
    roughness = np.abs(np.diff(layers, 4, axis=-1)).reshape(len(layers), -1).max(axis=1)
    rough = np.flatnonzero(roughness[:MAX_TRIM] > 3 * roughness[MAX_TRIM:].max())
    return int(rough[-1]) + 1 if len(rough) else 0


def around_activity(box: Box, fields: Collection[np.ndarray], axes: Iterable[int]) -> Box:
    """Narrow the box along those axes where all change is confined to a small part of it.

    The tapers' ramps are a share of the box, and would hide a small feature that lies in one.
    """
    changes = []
    for values in fields:
        frames = values[box][:: -(-len(values[box]) // FRAMES)].real
        changes.append(frames - frames.mean(axis=0))
    sides = list(box)
    for axis in axes:
        ranges = np.array([_active_range(each, axis) for each in changes]) + box[axis].start
        start, stop = ranges.min(), ranges.max()
        margin = max((stop - start) // 2, 2 * MIN_SIDE)
        side = slice(max(start - margin, box[axis].start), min(stop + margin, box[axis].stop))
        if 2 * (side.stop - side.start) < box[axis].stop - box[axis].start:
            sides[axis] = slice(int(side.start), int(side.stop))
    return tuple(sides)


def _active_range(changes: np.ndarray, axis: int) -> tuple[int, int]:
    """The layers between the quiet ends of an axis.

    Activity is the product of neighbouring layers, in which signal adds up and noise does not.
    """
    layers = np.moveaxis(changes, axis, 0)
    products = (layers[1:] * layers[:-1]).reshape(len(layers) - 1, -1).sum(axis=1)
    before, after = (
        int(np.argmax(np.abs(np.cumsum(each)) >= QUIET * products.sum()))
        for each in (products, products[::-1])
    )
    return before, len(layers) - after
