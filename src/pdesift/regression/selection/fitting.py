"""Alternate between choosing terms and weighting the rows by the chosen model's noise."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pdesift.regression.selection.choice import Choice, choose
from pdesift.regression.selection.design import Design, Weighted

MAX_ROUNDS = 5


@dataclass
class Fit:
    design: Design
    weighted: Weighted
    choice: Choice
    model: np.ndarray
    rounds: int
    converged: bool

    @property
    def terms(self) -> list[int]:
        return sorted(self.choice.best)


def least_squares(weighted: Weighted, terms: Sequence[int]) -> np.ndarray:
    """The model with only these terms."""
    triangle = weighted.compress(terms)
    model = np.zeros(weighted.columns.shape[1:], triangle.dtype)
    model[terms] = (pseudo_inverse(triangle[:, :-1]) @ triangle[:, -1]).reshape(len(terms), -1)
    return model


def pseudo_inverse(columns: np.ndarray) -> np.ndarray:
    """Columns are scaled first, as their units can differ by many orders of magnitude."""
    norms = np.linalg.norm(columns, axis=0)
    norms[norms == 0] = 1
    return np.linalg.pinv(columns / norms, rcond=1e-13) / norms[:, None]


def fit(design: Design, start: np.ndarray | None = None) -> Fit:
    """Stops when a round chooses the terms that its weights came from."""
    if start is None:
        first = choose(design.unmodelled, design.plan, calibrated=False)
        start = least_squares(design.unmodelled, sorted(first.best))
    model, attempts = start, []
    for rounds in range(1, MAX_ROUNDS + 1):
        before = set(np.flatnonzero(model.any(axis=1)).tolist())
        weighted = design.weigh(model)
        choice = choose(weighted, design.plan)
        model = least_squares(weighted, sorted(choice.best))
        attempts.append(Fit(design, weighted, choice, model, rounds, choice.best == before))
        if attempts[-1].converged:
            return attempts[-1]
    # The rounds go in a circle, between equations that the data hardly tells apart.
    return min(attempts[-2:], key=lambda attempt: len(attempt.terms))
