"""A method is a choice of module for each of the three stages. Imports nothing heavy."""

from typing import NamedTuple


class Method(NamedTuple):
    cleaner: str
    form: str
    solver: str


METHODS = {
    "sift": Method("repair", "auto", "subsets"),
    "dlrsr": Method("rpca", "pointwise", "lrstr"),
    "str": Method("none", "pointwise", "stridge"),
    "rstr": Method("rpca", "pointwise", "stridge"),
    "sgtr": Method("none", "pointwise", "sgtr"),
    "rsgtr": Method("rpca", "pointwise", "sgtr"),
    "stls": Method("none", "pointwise", "stls"),
    "lasso": Method("none", "pointwise", "lasso"),
    "elastic_net": Method("none", "pointwise", "elastic_net"),
    "greedy": Method("none", "pointwise", "greedy"),
    "median_weak": Method("median", "weak", "subsets"),
}
