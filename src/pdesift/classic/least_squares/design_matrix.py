"""The matrix of one equation's candidate terms. It is built in blocks, and never held whole."""

from collections.abc import Iterator, Sequence

import numpy as np

from pdesift.classic.least_squares.normal_equations import NormalEquations, Support
from pdesift.classic.pointwise_form.pointwise_library import PointwiseLibrary
from pdesift.core.errors import InputError
from pdesift.core.search import Candidates
from pdesift.core.terms import Function, Term, Variable

# Entries in a block of the matrix: small enough for the processor's cache.
BLOCK_ENTRIES = 300_000
# Varying coefficients need a Gram matrix for each point of their axis.
MAX_GRAM_ENTRIES = 100_000_000


class DesignMatrix:
    """Theta and the left-hand side y, for all runs.

    Each run's cells form a matrix whose *lines* are times, or places if the coefficients vary in
    space (`transposed`), so that all cells of a line share their coefficients.
    """

    def __init__(self, library: PointwiseLibrary, plan: Candidates[Term]) -> None:
        self.plan = plan
        self.transposed = library.vary not in (None, library.dims[0])
        self.factors = [
            {v: np.ascontiguousarray(f.T if self.transposed else f) for v, f in s.factors.items()}
            for s in library.samples
        ]
        self.usable = [_usable(factors, plan) for factors in self.factors]
        if not any(usable.any() for usable in self.usable):
            raise InputError(
                "Every derivative's window holds a missing cell: use the method sift, which "
                "refills them."
            )
        self.dtype = np.result_type(*{f.dtype for run in self.factors for f in run.values()})
        self.targets = [
            np.where(usable, factors[plan.lhs], np.nan).astype(self.dtype, copy=False)
            for factors, usable in zip(self.factors, self.usable, strict=True)
        ]
        self.coordinate, self.groups = self._groups(library)
        self.group_count = 1 if self.coordinate is None else len(self.coordinate)
        self._gram: np.ndarray | None = None
        if self.group_count * len(plan.terms) ** 2 > MAX_GRAM_ENTRIES:
            raise InputError(
                f"{len(plan.terms)} terms that vary over {self.group_count} points are too many: "
                "lower the degree or the order, or subsample with `points` and `times`."
            )

    def compress(self, targets: Sequence[np.ndarray] | None = None) -> NormalEquations:
        """The normal equations for other targets, one matrix per run; by default for y."""
        targets = self.targets if targets is None else targets
        self._gram, system = self._accumulate(targets, self.usable, self._gram)
        return system

    def compress_part(self, chosen: Sequence[np.ndarray]) -> NormalEquations:
        """The normal equations of the cells that these masks, one per run, choose."""
        masks = [mask & usable for mask, usable in zip(chosen, self.usable, strict=True)]
        return self._accumulate(self.targets, masks, None)[1]

    def predict(self, support: Support, coefficients: np.ndarray) -> list[np.ndarray]:
        """Theta xi for each run; zero in cells that are not usable."""
        predictions = []
        for factors, usable, groups in zip(self.factors, self.usable, self.groups, strict=True):
            total = np.zeros(usable.shape, self.dtype)
            with np.errstate(all="ignore"):
                for index, values in zip(support, coefficients.T, strict=True):
                    total += values[groups, None] * self.plan.terms[index].evaluate(factors.get)
            total[~usable] = 0
            predictions.append(total)
        return predictions

    def _accumulate(
        self, targets: Sequence[np.ndarray], masks: Sequence[np.ndarray], known: np.ndarray | None
    ) -> tuple[np.ndarray, NormalEquations]:
        size, count = len(self.plan.terms), self.group_count
        gram = np.zeros((count, size, size), self.dtype) if known is None else known
        moments = np.zeros((count, size), self.dtype)
        energy, rows = np.zeros(count), np.zeros(count)
        for run, (target, mask) in enumerate(zip(targets, masks, strict=True)):
            target = np.where(mask, target, 0)
            np.add.at(energy, self.groups[run], np.linalg.norm(target, axis=1) ** 2)
            np.add.at(rows, self.groups[run], mask.sum(axis=1))
            for cells, columns in self._blocks(run, mask):
                groups, y = self.groups[run][cells[0]], target[cells]
                if count == 1:
                    groups, y, columns = groups[:1], y.reshape(1, -1), columns.reshape(size, 1, -1)
                columns = columns.swapaxes(0, 1)
                np.add.at(moments, groups, (columns @ y.conj()[..., None])[..., 0].conj())
                if known is None:
                    for group, block in zip(groups, columns, strict=True):
                        gram[group] += block.conj() @ block.T
        norms = np.sqrt(gram.diagonal(axis1=1, axis2=2).real.sum(axis=0))
        if not np.isfinite(norms).all():
            term = self.plan.terms[np.argmin(np.isfinite(norms))]
            raise InputError(f"The term {term} overflows: rescale the data, or leave it out.")
        norms[norms == 0] = 1
        length = float(np.sqrt(energy.sum())) or 1.0
        forced = tuple(sorted(self.plan.terms.index(term) for term in self.plan.forced))
        scaled = (gram / norms / norms[:, None], moments / norms / length, energy / length**2)
        return gram, NormalEquations(*scaled, rows, norms, length, forced)

    def _blocks(
        self, run: int, mask: np.ndarray
    ) -> Iterator[tuple[tuple[slice, slice], np.ndarray]]:
        """Cells, and every term's values in them as (term, line, cell); zero outside the mask."""
        terms, (lines, length) = self.plan.terms, mask.shape
        cell_count = max(BLOCK_ENTRIES // len(terms), 1024)
        height = max(cell_count // length, 1)
        factorised = _factorise(terms)
        for top in range(0, lines, height):
            for left in range(0, length, cell_count):
                cells = (slice(top, top + height), slice(left, left + cell_count))
                factors = {variable: f[cells] for variable, f in self.factors[run].items()}
                columns = np.empty((len(terms), *mask[cells].shape), self.dtype)
                with np.errstate(all="ignore"):
                    for column, (earlier, rest) in zip(columns, factorised, strict=True):
                        start = 1.0 if earlier is None else columns[earlier]
                        np.multiply(start, rest.evaluate(factors.get), out=column)
                if not mask[cells].all():
                    columns[:, ~mask[cells]] = 0
                yield cells, columns

    def _groups(self, library: PointwiseLibrary) -> tuple[np.ndarray | None, list[np.ndarray]]:
        """The points at which coefficients vary, and the one that each line belongs to."""
        if library.vary is None:
            return None, [np.zeros(len(usable), int) for usable in self.usable]
        positions = [sample.coordinates[library.vary] for sample in library.samples]
        pairs = zip(positions, self.usable, strict=True)
        points = np.unique(np.concatenate([at[usable.any(axis=1)] for at, usable in pairs]))
        return points, [np.searchsorted(points, at).clip(max=len(points) - 1) for at in positions]


def _factorise(terms: Sequence[Term]) -> list[tuple[int | None, Term]]:
    """Write each term as an earlier one times the rest, so that most columns take one product."""
    factorised: list[tuple[int | None, Term]] = []
    seen: dict[Term, int] = {}
    for index, term in enumerate(terms):
        last = term.powers[-1][0] if term.powers else None
        start = Term.from_powers([*term.powers, (last, -1)]) if last else None
        factorised.append((seen[start], Term.of(last)) if last and start in seen else (None, term))
        seen[term] = index
    return factorised


def _usable(factors: dict[Variable, np.ndarray], plan: Candidates[Term]) -> np.ndarray:
    """The cells where the left-hand side and every term have a value."""
    measured = np.isfinite(factors[plan.lhs])
    for variable in frozenset().union(*(term.variables for term in plan.terms)):
        measured &= np.isfinite(factors[variable])
    usable = measured.copy()
    powers = {power for term in plan.terms for power in term.powers}
    for risky in (Term(((f, p),)) for f, p in powers if p < 0 or isinstance(f, Function)):
        with np.errstate(all="ignore"):
            defined = measured & np.isfinite(risky.evaluate(factors.get))
        if 2 * defined.sum() < measured.sum():
            raise InputError(f"{risky} has no value in most cells: leave it out of the terms.")
        usable &= defined
    return usable
