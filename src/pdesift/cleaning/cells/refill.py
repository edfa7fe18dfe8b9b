"""Set all flagged cells at once to the values that make the field smoothest."""

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import coo_array

from pdesift.cleaning.cells.smoothness import Smoothness
from pdesift.cleaning.cells.stencil import Stencil

# Steps stop below this share of the local roughness.
TOLERANCE = 0.02
MAX_STEPS = 60
STATS = []


def refill(values: np.ndarray, flagged: np.ndarray, model: Smoothness) -> None:
    """Minimise z'Qz over the flagged cells of `values`, in place, by conjugate gradients.

    A direct solve would fill in badly. The preconditioner solves exactly along each axis, which
    copes with whole bad lines and with one axis being far smoother than the others.
    """
    cells = np.flatnonzero(flagged)
    if not len(cells):
        return
    unit = 1 / model.sharpness.reshape(-1)[cells].astype(float)
    lines = [
        _Lines(cells, flagged.shape, stencil, weights, unit)
        for stencil, weights in zip(model.stencils, model.weights, strict=True)
    ]
    rows, columns, entries = (
        np.concatenate(p) for p in zip(*(n.pairs for n in lines), strict=True)
    )
    diagonal = sum(line.diagonal for line in lines) + 1e-11
    coupling = coo_array(
        (np.tile(entries, 2), (np.r_[rows, columns], np.r_[columns, rows])), (len(cells),) * 2
    )
    for line in lines:
        line.factorise(diagonal)

    residual = -model.gradient.reshape(-1)[cells] * unit
    change, direction, previous = np.zeros_like(residual), np.zeros_like(residual), np.inf
    for _ in range(MAX_STEPS):
        guess = sum(line.solve(residual) for line in lines)
        if np.abs(guess).max() < TOLERANCE:
            break
        energy = np.vdot(residual, guess).real
        direction = guess + energy / previous * direction
        image = diagonal * direction + coupling @ direction
        length = energy / np.vdot(direction, image).real
        change += length * direction
        residual -= length * image
        previous = energy
    STATS.append((len(cells), _))
    values.reshape(-1)[cells] += change * unit


class _Lines:
    """The part of Q from one axis. With the cells taken line by line, it is a banded matrix."""

    def __init__(
        self,
        cells: np.ndarray,
        shape: tuple[int, ...],
        stencil: Stencil,
        weights: np.ndarray,
        unit: np.ndarray,
    ) -> None:
        reach, stride = stencil.order, int(np.prod(shape[stencil.axis + 1 :]))
        before, within = np.divmod(cells, stride)
        outer, position = np.divmod(before, stencil.length)
        key = (outer * stride + within) * stencil.length + position
        self.order = np.argsort(key, kind="stable")
        key, position, cells, unit = (a[self.order] for a in (key, position, cells, unit))

        # Stencils that would cross an edge have zero weight, so indices may wrap.
        back = np.arange(reach + 1)[:, None]
        table = np.zeros((stencil.length, 2 * reach + 1))
        table[: stencil.count, : reach + 1] = stencil.table
        # products[g, s, p]: the stencil that starts s cells before p, at cells p and p + g.
        start = np.arange(stencil.length) - back
        products = table[start, back] * table[start, back + back[:, :, None]]
        weight = weights.reshape(-1)[cells - back * stride]

        self.diagonal = np.empty(len(cells))
        self.diagonal[self.order] = (weight * products[0][:, position]).sum(axis=0) * unit**2
        self.band = np.zeros((reach + 1, len(cells)), order="F")
        found, first = [], np.arange(len(cells) - 1)
        for k in range(1, reach + 1):
            first = first[first + k < len(cells)]
            first = first[key[first + k] - key[first] <= reach]
            gap = key[first + k] - key[first]
            entry = np.einsum("sn,ns->n", weight[:, first], products[gap, :, position[first]])
            entry *= unit[first] * unit[first + k]
            self.band[k, first] = entry
            found.append((self.order[first], self.order[first + k], entry))
        self.pairs = tuple(np.concatenate(p) for p in zip(*found, strict=True))

    def factorise(self, diagonal: np.ndarray) -> None:
        self.band[0] = diagonal[self.order]
        self.band, _ = lapack.dpbtrf(self.band, lower=1, overwrite_ab=1)

    def solve(self, right: np.ndarray) -> np.ndarray:
        parts = right[self.order].view(float).reshape(len(right), -1)
        solved, _ = lapack.dpbtrs(self.band, parts, lower=1)
        result = np.empty_like(right)
        result[self.order] = np.ascontiguousarray(solved).view(right.dtype)[:, 0]
        return result
