"""Choose the terms with the joint fit.

Near a fitted equation, the cost is a quadratic in the coefficients of all the candidates. The
subset search proposes equations from that quadratic, and each is then fitted in full.
"""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from pdesift.core.algebra import add
from pdesift.core.terms import Sum, Term, Variable
from pdesift.numerics.qr import least_squares, square_root, triangular
from pdesift.sift.candidates import Plan
from pdesift.sift.joint_fit.contest import NEAR, OUT_OF_REACH, Contender, Contest
from pdesift.sift.joint_fit.gauss_newton import Solution, System
from pdesift.sift.joint_fit.problem import Problem
from pdesift.sift.selection.beam import Subset, SubsetSearch
from pdesift.sift.selection.prices import price
from pdesift.sift.thresholds import PLAIN, TERM_PRICE

# The chosen terms of each equation.
Model = tuple[Subset, ...]
BEAM_WIDTH = 12
# The best sets that a subset search proposes. The first search takes them from so many lengths.
PROPOSALS, FIRST_LENGTHS = 4, 4
# Per equation and coupling, the neighbours of at most this many leaders are fitted.
MAX_EXPANSIONS = 4


class Proposal(NamedTuple):
    model: Model
    values: np.ndarray
    vectors: list[np.ndarray]
    # The cost that the quadratic predicts.
    promise: float


class TermSearch(Contest[Model]):
    """With `plain_first`, complicated terms are on offer only once the coupling is tight."""

    def __init__(self, plans: Sequence[Plan], plain_first: bool) -> None:
        super().__init__()
        self.plans, self.plain_first = plans, plain_first
        self.fluxes = [flux for plan in plans for flux in plan.fluxes]
        # The most distinct places in any run.
        self.places = 0
        self.prices = np.array([price(flux) for flux in self.fluxes])
        self.offsets = np.cumsum([0, *(len(plan.fluxes) for plan in plans)]).tolist()

    def run(self, problems: Sequence[Problem], vectors: Sequence[np.ndarray]) -> None:
        self.places = max(np.unique(p.samples.points[1:], axis=1).shape[1] for p in problems)
        empty = (Subset(),) * len(self.plans)
        start = Solution(self.system(empty), problems, vectors, np.zeros(0))
        first = [list(own) for own in self._proposals(empty, start, self.plain_first, first=True)]
        # Each equation's k-th proposal, together.
        for rank in range(max(map(len, first))):
            chosen = [own[min(rank, len(own) - 1)] for own in first]
            model = tuple(proposal.model[index] for index, proposal in enumerate(chosen))
            values = np.concatenate([proposal.values for proposal in chosen])
            begin = Solution(self.system(model), problems, vectors, values)
            least = min((c.solution.cost for c in self.contenders.values()), default=np.inf)
            self.enter(model, begin, self.price(model), steps=3, hopeless=least + OUT_OF_REACH)
        self._explore(0.0)
        self.tighten(self._explore)

    def indices(self, model: Model) -> list[int]:
        """The places of a model's terms in `fluxes`."""
        return [o + t for o, terms in zip(self.offsets, model, strict=False) for t in sorted(terms)]

    def price(self, model: Model) -> float:
        return float(self.prices[self.indices(model)].sum())

    def system(self, model: Model) -> System:
        parameters = [Variable(f"#{index}") for index in self.indices(model)]
        coefficients, equations = iter(parameters), []
        for plan, terms in zip(self.plans, model, strict=True):
            parts: list[tuple[Term, complex]] = [(Term.of(plan.lhs), 1)]
            for term, name in zip(sorted(terms), coefficients, strict=False):
                parts += [(Term.of(name) * t, -c) for t, c in plan.fluxes[term].expansion.items()]
            equations.append(add(parts))
        return System(tuple(equations), tuple(parameters))

    def try_without(self, source: Contender[Model], banned: Set[int], allowance: float) -> None:
        """Enter the best plain equations that lack these terms, if they may cost so little more."""
        hopeless = source.solution.cost + allowance
        for own in self._proposals(source.key, source.solution, plain=True, banned=banned):
            for proposal in [p for p in own if p.promise < hopeless][:2]:
                self._enter(proposal, source.solution, hopeless)

    def try_longer(self, source: Contender[Model]) -> None:
        """Enter the source with its next best term."""
        terms = set(self.indices(source.key))
        for own in self._proposals(source.key, source.solution, plain=True):
            for proposal in [p for p in own if terms < set(self.indices(p.model))][:2]:
                self._enter(proposal, source.solution, np.inf)

    def _enter(self, proposal: Proposal, source: Solution, hopeless: float) -> None:
        model, values, vectors, _ = proposal
        if model not in self.contenders:
            start = Solution(self.system(model), source.problems, vectors, values)
            self.enter(model, start, self.price(model), hopeless=hopeless)

    def _explore(self, coupling: float) -> None:
        """Fit the promising neighbours of the leader, until it has none left."""
        expanded: set[Model] = set()
        for _ in range(MAX_EXPANSIONS * len(self.plans)):
            source = self.leader
            if source.key in expanded:
                return
            expanded.add(source.key)
            solution, plain = source.solution, self.plain_first and coupling < 1
            for own in self._proposals(source.key, solution, plain):
                for proposal in own:
                    model, values, _, promise = proposal
                    leader, price = self.leader, self.price(model)
                    # A term may rest on one outlier, which the quadratic cannot know.
                    shorter = len(values) == len(solution.values) - 1 and coupling > 0
                    room = self.room(leader.price - price + NEAR) + shorter * OUT_OF_REACH / 2
                    # The quadratic is the less exact the further it reaches.
                    hopeless = leader.solution.cost + room + 0.3 * abs(promise - solution.cost)
                    if promise < hopeless:
                        self._enter(proposal, solution, hopeless + 2 * NEAR)

    def _proposals(
        self,
        model: Model,
        solution: Solution,
        plain: bool,
        first: bool = False,
        banned: Set[int] = frozenset(),
    ) -> Iterator[list[Proposal]]:
        """For each equation in turn, other terms for it alone."""
        active, offered = self.indices(model), self._offered(model, plain)
        changes = [self._change(index) for index in offered]
        parts = [fit.eliminate([fit.column(c) for c in changes]) for fit in solution.fits]
        factor = square_root(np.sum([gram for gram, _ in parts], axis=0))
        columns, current = factor[:, :-1], np.zeros(len(offered))
        current[np.searchsorted(offered, active)] = solution.values
        target = columns @ current - factor[:, -1]
        count = sum(int(problem.inliers.sum()) for problem in solution.problems)
        for index, plan in enumerate(self.plans):
            own = (offered >= self.offsets[index]) & (offered < self.offsets[index + 1])
            held = ~own & np.isin(offered, active)
            own &= ~np.isin(
                offered, [t for t in banned if t - self.offsets[index] not in plan.forced]
            )
            if not own.any():
                continue
            triangle = triangular(np.column_stack([columns[:, held], columns[:, own], target]))
            terms = offered[own] - self.offsets[index]
            forced = frozenset(np.searchsorted(terms, plan.forced).tolist())
            unit = max(self.room(1) if self.contenders else 1, triangle[-1, -1] ** 2 / count)
            size = None if first else len(model[index])
            subsets = _subsets(
                triangle[held.sum() :, held.sum() :], self.prices[offered[own]], forced, unit, size
            )
            proposals = []
            for subset in subsets:
                other = (*model[:index], Subset(terms[list(subset)].tolist()), *model[index + 1 :])
                places, values = np.searchsorted(offered, self.indices(other)), 0 * current
                values[places] = least_squares(columns[:, places], target)
                step = np.append(values - current, 1)
                moves = zip(solution.vectors, parts, strict=True)
                vectors = [vector + response @ step for vector, (_, response) in moves]
                promise = float(np.sum((factor @ step) ** 2))
                proposals.append(Proposal(other, values[places], vectors, promise))
            yield proposals

    def _offered(self, model: Model, plain: bool) -> np.ndarray:
        offered = []
        for plan, offset, terms in zip(self.plans, self.offsets, model, strict=False):
            prices = self.prices[offset : offset + len(plan.fluxes)]
            # A derivative of order m leaves m boundary values free, which fit any m sensors.
            testable = np.array([flux.order < self.places for flux in plan.fluxes])
            limit = max(PLAIN, prices.min()) if plain else np.inf
            wanted = np.flatnonzero((prices <= limit) & testable).tolist() or [int(prices.argmin())]
            own = {*wanted, *terms, *plan.forced}
            offered += [offset + term for term in sorted(own)]
        return np.array(offered)

    def _change(self, index: int) -> list[Sum]:
        """What a unit of one candidate adds to the residual of each equation."""
        change: Sum = {term: -c for term, c in self.fluxes[index].expansion.items()}
        ends = zip(self.offsets, self.offsets[1:], strict=False)
        return [change if start <= index < stop else {} for start, stop in ends]


def _subsets(
    triangle: np.ndarray, prices: np.ndarray, forced: Subset, unit: float, size: int | None
) -> list[Subset]:
    """The best sets, and the best of each length. `size` is that of the equation at hand."""
    search = SubsetSearch(
        triangle,
        prices / TERM_PRICE,
        forced,
        lambda rss, spent: rss / unit / TERM_PRICE + spent,
        1.0,
    )
    search.grow(BEAM_WIDTH, triangle[-1, -1] ** 2, beyond=1)
    ranked, by_size = search.by_score(), dict[int, list[Subset]]()
    for subset in ranked:
        by_size.setdefault(len(subset), []).append(subset)
    lengths = sorted(by_size)
    if size is None:
        # Without an equation the weights are rough, and long sets fit their errors.
        short = [subset for length in lengths[:FIRST_LENGTHS] for subset in by_size[length][:2]]
        return sorted(short, key=search.scores.__getitem__)[: PROPOSALS + 2]
    near = [subset for subset in ranked if len(subset) <= size + 2][:PROPOSALS]
    return list(dict.fromkeys([*near, *(by_size[n][0] for n in lengths if n <= size + 1)]))
