"""Cut a grid into tiles, blocks of tiles, and slabs of blocks.

A tile is the unit of the survey, a block that of the analysis, and a slab is read at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from pdesift.numerics.tiles import Box, tile_counts

TILES_PER_SIDE = 4
BLOCKS_PER_SLAB = 4
# Most files store whole frames, so a block that is short in time is the cheaper to read.
SHORTER_IN_TIME = 2.5
# Repair and the weak form need about this many points along an axis.
NARROWEST_TILE = 12


@dataclass(frozen=True)
class Lattice:
    # Per axis: the cells at which the tiles begin and end, and the tiles at which the blocks do.
    edges: list[np.ndarray]
    cuts: list[list[int]]

    @staticmethod
    def of(shape: Sequence[int], block_cells: int) -> "Lattice":
        stretched = [SHORTER_IN_TIME * shape[0], *shape[1:]]
        counts = tile_counts(stretched, SHORTER_IN_TIME * block_cells)
        edges, cuts = [], []
        for length, count in zip(shape, counts, strict=True):
            side = min(max(length // count // NARROWEST_TILE, 1), TILES_PER_SIDE)
            edges.append(np.arange(count * side + 1) * length // (count * side))
            cuts.append(list(range(0, count * side + 1, side)))
        return Lattice(edges, cuts)

    @property
    def sides(self) -> list[int]:
        """Of a whole block, in tiles."""
        return [int(np.diff(cuts).max()) for cuts in self.cuts]

    def through(self, corner: Sequence[int]) -> "Lattice":
        """With the blocks shifted, so that one begins at this tile."""
        cuts = [
            sorted({0, *range(start % side, own[-1], side), own[-1]})
            for own, side, start in zip(self.cuts, self.sides, corner, strict=True)
        ]
        return Lattice(self.edges, cuts)

    def blocks(self) -> list[Box]:
        """In tiles. Those that follow each other lie side by side along the last axis."""
        return list(product(*([slice(*ends) for ends in pairwise(own)] for own in self.cuts)))

    def cells(self, tiles: Box) -> Box:
        pairs = zip(self.edges, tiles, strict=True)
        return tuple(slice(int(edges[side.start]), int(edges[side.stop])) for edges, side in pairs)

    def slabs(self) -> list[list[Box]]:
        """`blocks`, in groups that each fill a box."""
        blocks, row = self.blocks(), len(self.cuts[-1]) - 1
        return [
            blocks[first + start : first + min(start + BLOCKS_PER_SLAB, row)]
            for first in range(0, len(blocks), row)
            for start in range(0, row, BLOCKS_PER_SLAB)
        ]
