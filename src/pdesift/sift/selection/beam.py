"""Beam search over sets of terms, on a compressed least-squares problem."""

from collections.abc import Callable, Iterable

import numpy as np

from pdesift.numerics.qr import triangular

Subset = frozenset[int]
MAX_TERMS = 14
# About that of the cheapest term.
LEAST_COST = 0.85


class SubsetSearch:
    """The residual sums of squares of promising subsets, in `found`.

    `triangle` holds a column per term and then the target. `score(rss, cost)` ranks subsets,
    lowest first. A term that lowers the residual by less than `useless` is not added, so
    that the beam holds different explanations and not one explanation with spare terms.
    """

    def __init__(
        self,
        triangle: np.ndarray,
        costs: np.ndarray,
        forced: Subset,
        score: Callable[[np.ndarray, np.ndarray], np.ndarray],
        useless: float,
    ) -> None:
        self.costs, self.forced, self.score, self.useless = costs, forced, score, useless
        plain, self.target = triangle[:, :-1], triangle[:, -1]
        norms = np.linalg.norm(plain, axis=0)
        self.columns = (plain / np.where(norms > 0, norms, 1)).T
        self.found: dict[Subset, float] = {}
        self.scores: dict[Subset, float] = {}

    def grow(self, width: int, least_rss: float, beyond: int) -> None:
        """Add terms until more cannot pay, and `beyond` that for near ties. Then prune back."""
        columns, targets = self._without(self.forced)
        beam, spent = [self.forced], np.array([self.costs[list(self.forced)].sum()])
        rss = _energy(targets)
        if self.forced:
            self._record(beam, rss, spent)
        while len(beam[0]) < min(len(self.costs), len(self.forced) + MAX_TERMS):
            gains = _gains(columns, targets)
            for row, subset in enumerate(beam):
                gains[row, list(subset)] = -1
            after = np.maximum(rss[:, None] - gains, 0)
            ranks = self.score(after, spent[:, None] + self.costs)
            ranks[gains < (self.useless if self.found else 0)] = np.inf
            picks = self._pick(beam, ranks, after, width)
            if not picks:
                break
            parents, terms = np.array(list(picks.values())).T
            columns, targets = _project_out(columns[parents], targets[parents], terms)
            beam, spent, rss = list(picks), spent[parents] + self.costs[terms], _energy(targets)
            self._record(beam, rss, spent)
            # Stop if even a perfect fit could not pay for one more of the cheapest terms.
            if self.score(
                np.minimum(least_rss, rss.min()), spent.min() + LEAST_COST - beyond
            ) > min(self.scores.values()):
                break
        for subset in {beam[0], self.best()}:
            self._prune(subset)

    def shrink(self, start: Iterable[int]) -> None:
        """Prune back from a large set, less the terms that cheaper ones add up to."""
        basis, kept = np.empty((0, len(self.target)), self.target.dtype), set(self.forced)
        for term in sorted(
            {*start, *self.forced}, key=lambda t: (t not in self.forced, self.costs[t])
        ):
            vector = self.columns[term]
            for _ in range(2):
                vector = vector - (basis.conj() @ vector) @ basis
            if (norm := np.linalg.norm(vector)) > 1e-7:
                basis = np.vstack([basis, vector / norm])
                kept.add(term)
        self._prune(frozenset(kept))

    def beyond(self, subset: Subset, count: int) -> dict[int, float]:
        """The residual by size as the most useful terms join a set, whether they pay or not."""
        columns, targets = self._without(subset)
        taken, rss = list(subset), {}
        for _ in range(min(count, len(self.costs) - len(subset))):
            gains = _gains(columns, targets)[0]
            gains[taken] = -1
            taken.append(int(gains.argmax()))
            columns, targets = _project_out(columns, targets, np.array(taken[-1:]))
            rss[len(taken)] = float(_energy(targets)[0])
        return rss

    def extended(self, subset: Subset) -> Subset | None:
        """The set with the one more term that scores best, if any is left."""
        columns, targets = self._without(subset)
        gains = _gains(columns, targets)[0]
        ranks = self.score(np.maximum(_energy(targets) - gains, 0), self.costs)
        ranks[list(subset)] = np.inf
        return subset | {int(ranks.argmin())} if len(subset) < len(self.costs) else None

    def _without(self, subset: Subset) -> tuple[np.ndarray, np.ndarray]:
        """A beam of one: the columns and the target, less what these terms explain."""
        columns, targets = self.columns[None], self.target[None]
        for term in subset:
            columns, targets = _project_out(columns, targets, np.array([term]))
        return columns, targets

    def best(self) -> Subset:
        return min(self.scores, key=self.scores.__getitem__)

    def by_score(self) -> list[Subset]:
        return sorted(self.scores, key=self.scores.__getitem__)

    def _pick(
        self, beam: list[Subset], ranks: np.ndarray, after: np.ndarray, width: int
    ) -> dict[Subset, tuple[int, int]]:
        picks: dict[Subset, tuple[int, int]] = {}
        order = np.argsort(ranks, axis=None)[: 6 * width]
        order = order[np.isfinite(ranks.flat[order])]
        for flat, rss in zip(order.tolist(), after.flat[order].tolist(), strict=True):
            parent, term = divmod(flat, len(self.costs))
            subset = beam[parent] | {term}
            if subset not in picks and not self._has_spare(subset, rss):
                picks[subset] = (parent, term)
                if len(picks) == width:
                    break
        return picks

    def _has_spare(self, subset: Subset, rss: float) -> bool:
        return any(self.found.get(subset - {term}, np.inf) < rss + self.useless for term in subset)

    def _record(self, subsets: Iterable[Subset], rss: np.ndarray, spent: np.ndarray) -> None:
        subsets = list(subsets)
        self.found.update(zip(subsets, rss.tolist(), strict=True))
        self.scores.update(zip(subsets, self.score(rss, spent).tolist(), strict=True))

    def _prune(self, subset: Subset) -> None:
        """Drop the least useful term again and again."""
        terms, size = sorted(subset), len(subset)
        triangle = triangular(np.column_stack([self.columns[terms].T, self.target]))
        if len(triangle) <= size:
            return
        # Each row of the inverse spans what its term adds to all the others.
        own = np.linalg.inv(triangle[:size, :size] + 1e-14 * np.eye(size)).conj()
        explained, left = triangle[:size, size], abs(triangle[size, size]) ** 2
        while len(terms) > max(len(self.forced), 1):
            own /= np.sqrt(_energy(own))[:, None]
            free = [index for index, term in enumerate(terms) if term not in self.forced]
            rss, costs = left + np.abs(np.vecdot(own[free], explained)) ** 2, self.costs[terms]
            spent = costs.sum() - costs[free]
            if len(terms) <= len(self.forced) + MAX_TERMS:
                self._record([subset - {terms[index]} for index in free], rss, spent)
            best = int(self.score(rss, spent).argmin())
            dropped, left = own[free[best]], rss[best]
            subset -= {terms.pop(free[best])}
            own = np.delete(own, free[best], axis=0)
            # Twice, as nearly equal terms leave only a small difference.
            for _ in range(2):
                own -= np.outer(own @ dropped.conj(), dropped)


def _energy(vectors: np.ndarray) -> np.ndarray:
    return np.vecdot(vectors, vectors).real


def _gains(columns: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """How much of each target each column, (beam, term, row), would explain."""
    along = np.vecdot(columns, targets[:, None])
    return (along * along.conj()).real / (_energy(columns) + 1e-22)


def _project_out(
    columns: np.ndarray, targets: np.ndarray, terms: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Remove from each beam entry's columns and target what its new term explains."""
    new = columns[np.arange(len(terms)), terms]
    new = new / np.sqrt(_energy(new) + 1e-300)[:, None]
    stacked = np.concatenate([columns, targets[:, None]], axis=1)
    stacked -= (stacked @ new.conj()[..., None]) * new[:, None]
    return stacked[:, :-1], stacked[:, -1]
