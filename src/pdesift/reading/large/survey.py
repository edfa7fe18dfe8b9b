"""Look at every cell, to find where the fields change, and choose the blocks to search in."""

from functools import partial
from math import prod

import numpy as np

from pdesift.numerics.arrays import median_among, part
from pdesift.reading.fields.loaded_run import LoadedRun
from pdesift.reading.large.blocks import Block, Blocks
from pdesift.reading.large.lattice import Lattice

# A block is active if it has this share of the most active one's variance.
ACTIVE = 0.01


def survey(blocks: Blocks, cells: int) -> tuple[Blocks, list[Block]]:
    """The blocks, shifted so that one is centred on the most active place, and a choice of them.

    That block is chosen first, and then active ones from all over, up to so many `cells`.
    """
    maps = _activity_maps(blocks)
    peaks = list(map(_peak, maps, blocks.lattices))
    lattices = [lattice.through(peak) for lattice, peak in zip(blocks.lattices, peaks, strict=True)]
    blocks = Blocks(blocks.plans, lattices)
    every = blocks.all()
    activities = np.array([maps[block.run][block.tiles].mean() for block in every])
    sizes = np.array([prod(blocks.plan(block).shape) for block in every])
    first = int(np.argmax(activities * sizes))
    # The slivers that the shift leaves at the edges are of little use.
    usable = (activities >= ACTIVE * activities[first]) & (sizes >= sizes[first] / 4)
    active = np.flatnonzero(usable)
    # Steps of the golden ratio through the active blocks spread any number of them evenly.
    turns = np.searchsorted(active, first) / len(active) + np.arange(3 * len(active)) * 0.618034
    order = list(dict.fromkeys([first, *active[(turns % 1 * len(active)).astype(int)].tolist()]))
    count = max(int(np.searchsorted(np.cumsum(sizes[order]), cells, side="right")), 1)
    return blocks, [every[index] for index in sorted(order[:count], key=lambda i: (i != first, i))]


def _activity_maps(blocks: Blocks) -> list[np.ndarray]:
    """Per run and tile: the largest share that it has of any field's activity.

    So a field that is active in one place only has its say. Tiles that lack a field count as quiet.
    """
    sides = np.max([lattice.sides for lattice in blocks.lattices], axis=0).tolist()
    outcomes = blocks.map(partial(_activities, sides), "Surveying the data")
    by_field = np.hstack([each.reshape(len(each), -1) for each in outcomes])
    totals, measured = np.nansum(by_field, axis=1), ~np.isnan(by_field).all(axis=1)
    maps = [np.zeros([cuts[-1] for cuts in lattice.cuts]) for lattice in blocks.lattices]
    for block, outcome in zip(blocks.all(), outcomes, strict=True):
        shares = np.nan_to_num((outcome.T / (totals + 1e-300)).T[measured].max(axis=0, initial=0))
        own = maps[block.run][block.tiles]
        # Small runs have fewer tiles to a block than large ones.
        pairs = zip(own.shape, sides, strict=True)
        own[...] = shares[np.ix_(*(np.arange(n) * side // n for n, side in pairs))]
    return maps


def _activities(sides: list[int], run: LoadedRun) -> np.ndarray:
    """(field, tiles): the variance in time that goes on from cell to cell, as noise does not.

    It is NaN in a tile without values.
    """
    found = []
    for name in run.fields:
        values = np.broadcast_to(run.values[name].real, run.plan.shape)
        # Medians remove outliers and gaps. They share no cell, so their noise is independent.
        for axis, length in enumerate(values.shape):
            if length >= 6:
                whole = part(values, axis, 0, length // 3 * 3)
                thirds = (whole[(slice(None),) * axis + (slice(i, None, 3),)] for i in range(3))
                values = median_among(*thirds)
        known = np.isfinite(values)
        values = np.where(known, values, 0)
        values = known * (values - values.sum(axis=0) / np.maximum(known.sum(axis=0), 1))
        products = np.array([values[..., 1:] * values[..., :-1], known[..., 1:]])
        for axis, (length, count) in enumerate(zip(products.shape[1:], sides, strict=True), 1):
            starts = np.arange(count) * length // count
            products = np.add.reduceat(products, starts, axis) * count / length
        found.append(np.where(products[1], np.abs(products[0]), np.nan))
    return np.array(found)


def _peak(activity: np.ndarray, lattice: Lattice) -> tuple[int, ...]:
    """The first tile of the block that has the most activity near its middle."""
    for axis, side in enumerate(lattice.sides):
        windows = np.lib.stride_tricks.sliding_window_view(activity, side, axis)
        activity = windows @ np.hanning(side + 2)[1:-1]
    return tuple(map(int, np.unravel_index(activity.argmax(), activity.shape)))
