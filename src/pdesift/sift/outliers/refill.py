"""Set all flagged cells at once to the values that make the field smoothest.

Minimising z'Qz over the flagged cells f changes them by the solution d of

    Q_ff d = -(Qz)_f.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import coo_array

from pdesift.numerics.conjugate_gradients import conjugate_gradients
from pdesift.sift.outliers.smoothness import LEAST_WEIGHT, Smoothness
from pdesift.sift.outliers.stencil import Stencil

# A cell whose couplings to other flagged cells sum to more than this converges slowly on its own.
STRONG_COUPLING = 1.25
MAX_STEPS = 60


class _AxisTerm(NamedTuple):
    """What one axis adds to Q, among the flagged cells: a diagonal, and entries for pairs."""

    diagonal: np.ndarray
    first: np.ndarray
    second: np.ndarray
    entries: np.ndarray


def refill(
    values: np.ndarray, cells: np.ndarray, model: Smoothness, tolerance: float
) -> np.ndarray:
    """Minimise z'Qz over these flat indices of `values`, in place, by conjugate gradients.

    `tolerance` is in units of the local roughness, which is returned for each cell. A direct
    solver would suffer heavy fill-in. Strongly coupled cells are preconditioned by exact solves
    along each axis, which copes with patches, with whole bad lines and with one axis being far
    smoother than the others.
    """
    count = len(cells)
    if not count:
        return np.empty(0)
    # Each cell's place among `cells`, or -1. Stencils reach past the end of the array.
    number = np.full(values.size + model.stencils[0].order * model.stencils[0].stride, -1, np.int32)
    number[cells] = np.arange(count, dtype=np.int32)
    parts = [
        _axis_term(cells, number, *each) for each in zip(model.stencils, model.weights, strict=True)
    ]
    diagonal = np.sum([part.diagonal for part in parts], axis=0)
    unit = 1 / np.sqrt(diagonal + LEAST_WEIGHT)
    diagonal = diagonal * unit**2 + 1e-11
    for part in parts:
        part.entries[...] *= unit.take(part.first) * unit.take(part.second)
    _, firsts, seconds, entries = zip(*parts, strict=True)
    rows, columns = (np.concatenate(ends) for ends in (firsts + seconds, seconds + firsts))
    pairs = coo_array((np.concatenate(entries + entries), (rows, columns)), (count, count))

    strength = np.abs(pairs.data)
    coupled = np.bincount(rows, strength, count) > STRONG_COUPLING
    coupled[columns[coupled.take(rows) & (strength > 0.2)]] = True
    lines = [
        _LinePreconditioner(cells, coupled, diagonal, *pair)
        for pair in zip(model.stencils, parts, strict=True)
    ]
    lines = [line for line in lines if len(line.order)]
    # The solutions along the axes are averaged. That of a cell without a partner is its diagonal's.
    alone = np.ones(count)
    for line in lines:
        alone[line.order] -= 1 / values.ndim
    alone /= diagonal

    def multiply(change: np.ndarray) -> np.ndarray:
        return diagonal * change + pairs @ change

    def precondition(residual: np.ndarray) -> np.ndarray:
        result = alone * residual
        for line in lines:
            result[line.order] += line.solve(residual.take(line.order))
        return result

    # An unconverged refill is still an improvement, and the next round continues from it.
    change = conjugate_gradients(
        multiply,
        -model.gradient.take(cells) * unit,
        precondition=precondition,
        atol=tolerance * count**0.25,
        max_iterations=MAX_STEPS,
    ).values
    values.reshape(-1)[cells] += change * unit
    return unit


def _axis_term(
    cells: np.ndarray, number: np.ndarray, stencil: Stencil, weights: np.ndarray
) -> _AxisTerm:
    indices = stencil.containing(cells)
    bands = stencil.bands(indices, weights.take(indices))
    # A pair on two different lines shares only overhanging stencils, so its entry is zero.
    partners = number.take(cells + stencil.stride * np.arange(1, len(bands))[:, None])
    pairs = np.flatnonzero((partners >= 0) & (bands[1:] != 0))
    first = pairs - pairs // len(cells) * len(cells)
    return _AxisTerm(bands[0], first, partners.take(pairs).astype(np.intp), bands[1:].take(pairs))


class _LinePreconditioner:
    """Q's diagonal and one axis's pairs, among coupled cells: banded, if sorted by line."""

    def __init__(
        self,
        cells: np.ndarray,
        coupled: np.ndarray,
        diagonal: np.ndarray,
        stencil: Stencil,
        part: _AxisTerm,
    ) -> None:
        inside = np.flatnonzero(coupled.take(part.first) & coupled.take(part.second))
        rank = np.zeros(len(cells), np.intp)
        rank[part.first[inside]] = rank[part.second[inside]] = 1
        members = rank.nonzero()[0]
        self.order = members[np.argsort(cells[members] % stencil.stride, kind="stable")]
        rank[self.order] = np.arange(len(members))
        first, second = rank[part.first[inside]], rank[part.second[inside]]
        band = np.zeros((stencil.order + 1, len(members)), order="F")
        band[0] = diagonal[self.order]
        band[second - first, first] = part.entries[inside]
        self.factor, _ = lapack.dpbtrf(band * len(stencil.shape), lower=1, overwrite_ab=1)

    def solve(self, right: np.ndarray) -> np.ndarray:
        if right.dtype.kind == "c":
            return self.solve(right.real) + 1j * self.solve(right.imag)
        return lapack.dpbtrs(self.factor, right, lower=1)[0]
