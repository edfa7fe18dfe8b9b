"""The equations that the samples cannot tell from the leader of a search."""

from collections.abc import Iterator

from pdesift.sift.joint_fit.contest import Contender
from pdesift.sift.joint_fit.lack_of_fit import Shortfall
from pdesift.sift.joint_fit.term_search import Model, TermSearch
from pdesift.sift.thresholds import PLAIN, RIVAL, SMALL, TERM_PRICE


def challenge(search: TermSearch, short: Shortfall) -> None:
    """Fit the equations that the prices keep out of the search, but that could be rivals."""
    leader = search.leader
    terms = search.indices(leader.key)
    allowance = RIVAL * short.dispersion + 2 * TERM_PRICE
    for term in terms:
        search.try_without(leader, {term}, allowance)
    if complicated := {term for term in terms if search.prices[term] > PLAIN}:
        search.try_without(leader, complicated, SMALL**2 * short.gain)
    if _could_hide_a_term(short):
        search.try_longer(leader)


def rivals(search: TermSearch, short: Shortfall) -> Iterator[Contender[Model]]:
    """Best first."""
    leader, *others = search.ranking()
    own, hidden = set(search.indices(leader.key)), _could_hide_a_term(short)
    complicated = search.prices[list(own)].max() > PLAIN
    for other in others:
        terms = set(search.indices(other.key))
        worse = other.solution.cost - leader.solution.cost
        plain = search.prices[list(terms)].max() <= PLAIN
        if search.score(other) < search.score(leader) + RIVAL:
            yield other
        elif other.solution.ill_posed:
            continue
        elif terms > own:
            if hidden:
                hidden = False
                yield other
        # Small, complicated terms are the kind that a flaw of the data makes.
        elif complicated and plain and terms < own:
            if worse < SMALL**2 * short.gain:
                yield other
        # Another form may need one more term, and still be what nature uses.
        elif worse < RIVAL and (len(terms) <= len(own) or (plain and terms.isdisjoint(own))):
            yield other


def _could_hide_a_term(short: Shortfall) -> bool:
    """Whether a term that is not small could gain less than its price."""
    return SMALL**2 * short.gain < TERM_PRICE + RIVAL
