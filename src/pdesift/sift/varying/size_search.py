"""Choose for each term how many functions its coefficient has: 0 leaves it out, and 1 is constant.

With the other terms held, one Cholesky factor gives the misfit at every size of one term. So each
term in turn gets its best size, until none changes.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.linalg import cho_factor, solve_triangular

from pdesift.sift.thresholds import FUNCTION_COST, PER_FUNCTION, VARYING_COST
from pdesift.sift.weak_fit.design import Weighted

Sizes = tuple[int, ...]
# It keeps the factors finite where columns repeat each other. They have unit length.
RIDGE = 1e-12
MAX_SWEEPS = 4


class SizeSearch:
    """`score(rss, cost)` ranks the choices, lowest first. `found` has their sums of squares."""

    def __init__(
        self,
        weighted: Weighted,
        costs: np.ndarray,
        forced: Sequence[int],
        score: Callable[[np.ndarray, np.ndarray], np.ndarray],
    ) -> None:
        matrix = weighted.matrix()
        matrix[:, :-1] /= np.linalg.norm(matrix[:, :-1], axis=0) + 1e-300
        self.gram = matrix.conj().T @ matrix
        self.gram[np.diag_indices(len(self.gram) - 1)] += RIDGE
        self.costs, self.forced, self.score = costs, forced, score
        self.functions = weighted.columns.shape[2]
        self.per_function = 2 * PER_FUNCTION * (1 if weighted.is_real else 2) / weighted.numbers
        self.found: dict[Sizes, float] = {}
        self.scores: dict[Sizes, float] = {}

    def descend(self, start: Sizes, order: Sequence[int]) -> Sizes:
        sizes = start
        for _ in range(MAX_SWEEPS):
            before = sizes
            for term in order:
                sizes = self.resized(sizes, term)
            if sizes == before:
                break
        return sizes

    def resized(self, sizes: Sizes, term: int) -> Sizes:
        own, rss = np.arange(self.functions + 1), self.by_size(sizes, term)
        others = [0 if t == term else size for t, size in enumerate(sizes)]
        spent = self._spent(self.costs, np.array(others)).sum() + self._spent(self.costs[term], own)
        scores = self.score(self._penalised(rss, sum(max(s - 1, 0) for s in others), own), spent)
        scores[0] += np.inf if term in self.forced or not any(others) else 0
        best = int(scores.argmin())
        sizes = (*sizes[:term], best, *sizes[term + 1 :])
        self.found[sizes], self.scores[sizes] = float(rss[best]), float(scores[best])
        return sizes

    def polished(self, sizes: Sizes) -> Sizes:
        """The same terms vary, with the sizes that make their errors least, by Akaike's rule."""
        gain = max(self.per_function / PER_FUNCTION, FUNCTION_COST / 4)
        varying = [term for term, size in enumerate(sizes) if size > 1]
        for term in varying * 2:
            scores = np.log(self.by_size(sizes, term)) + gain * np.arange(self.functions + 1)
            sizes = (*sizes[:term], 2 + int(scores[2:].argmin()), *sizes[term + 1 :])
        return sizes

    def by_size(self, sizes: Sizes, term: int) -> np.ndarray:
        """The sum of squares with none, one, two... of this term's functions."""
        columns = np.arange(len(self.gram) - 1).reshape(len(sizes), -1)
        held = [columns[t, :size] for t, size in enumerate(sizes) if t != term]
        order = np.concatenate([*held, columns[term]])
        factor = cho_factor(self.gram[np.ix_(order, order)], lower=True, check_finite=False)[0]
        moments = solve_triangular(factor, self.gram[order, -1], lower=True, check_finite=False)
        explained = np.r_[0, np.cumsum(np.abs(moments) ** 2)][-self.functions - 1 :]
        total = self.gram[-1, -1].real
        return np.maximum(total - explained, RIDGE * total)

    def _penalised(self, rss: np.ndarray, held: int, own: np.ndarray) -> np.ndarray:
        return rss * (1 + self.per_function * (held + np.maximum(own - 1, 0)))

    @staticmethod
    def _spent(costs: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return (sizes > 0) * costs + (sizes > 1) * (VARYING_COST + FUNCTION_COST * sizes)
