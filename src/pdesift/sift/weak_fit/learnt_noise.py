"""Noise that the finest scales do not show, such as correlated noise and hum: a residual does.

Each row's residual implies a power of the noise in that mode. The rows are weighted by one level of
it, or by more where their neighbours show far more, and the equation is chosen again. Such weights
suit any residual, so it must then prove to be noise. If it does not, they still serve the fit.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pdesift.numerics.arrays import window_sum
from pdesift.sift.thresholds import (
    LOCAL_EXCESS,
    LOUDEST_LEARNT_NOISE,
    MAX_KURTOSIS,
    NOISE_ALLOWANCE,
    ROW_ABOVE_NOISE,
)
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.estimate import Estimate
from pdesift.sift.weak_fit.fitting import Fit, fit
from pdesift.sift.weak_fit.pruning import prune
from pdesift.sift.weak_form.patch import Patch
from pdesift.sift.weak_form.weak_library import WeakLibrary

# The noise's level is read in so many rows, and as many must show it without any signal.
STRONGEST_ROWS = 40
MAX_ROUNDS = 6


class Learnt(NamedTuple):
    fit: Fit
    # As a share of the field's spread; 0 if what the equation leaves is no noise.
    noise_level: float
    notes: list[str]


class _Leftover:
    """What a model's residual implies of the noise's power in each row."""

    def __init__(self, design: Design, model: np.ndarray) -> None:
        library, name = design.library, design.plan.lhs.name
        self.design = design
        self.known = np.concatenate([patch.noise[name] for patch in library.patches])
        self.power = np.concatenate([patch.power[name] for patch in library.patches])
        self.own = np.abs(design.residual(model)) ** 2 / design.row_variances(model) * self.known
        parts = zip(library.patches, library.by_patch(self.own), strict=True)
        self.local = np.maximum(np.concatenate([_nearby(*part) for part in parts]), self.known)
        strongest = np.argsort(-self.power)[:STRONGEST_ROWS]
        # The median of an exponential distribution is ln 2 times its mean.
        typical = np.median(self.own[strongest]) / np.log(2)
        self.level = min(typical, self.power[strongest[-1]] / ROW_ABOVE_NOISE)

    @property
    def share(self) -> float:
        """The implied noise, as a share of the field's spread."""
        return float(np.minimum(self.power, self.local).sum() / self.power.sum()) ** 0.5

    @property
    def stands_alone(self) -> bool:
        """Whether the residual makes up much of the weak modes, as noise does.

        A missing term would leave only a small share of each mode's signal.
        """
        near = (self.power > self.level / 10) & (self.power < ROW_ABOVE_NOISE * self.level)
        return near.sum() > STRONGEST_ROWS and np.median((self.own / self.power)[near]) > 0.3

    def refit(self, as_noise: bool, doubted: bool = False) -> Fit:
        """Weighted by nearly one level if `as_noise`, and else by each row's neighbourhood.

        An equation whose noise is `doubted` can be no better than `approximate`.
        """
        noise = np.maximum(self.local / LOCAL_EXCESS, self.level) if as_noise else self.local
        kept = self.power >= 0.999 * ROW_ABOVE_NOISE * self.level
        library = _with_noise(self.design.library, kept, np.maximum(noise / self.known, 1))
        library.knows_its_noise &= not doubted
        return prune(fit(Design(library, self.design.plan)))


def fit_in_learnt_noise(estimate: Estimate) -> Learnt | None:
    """None if too much of the field would have to be noise."""
    design, name = estimate.design, estimate.design.plan.lhs.name
    found, left = _settle(_Leftover(design, estimate.model), as_noise=True)
    fits = found.estimate.misfit < NOISE_ALLOWANCE and left.share <= LOUDEST_LEARNT_NOISE
    if fits and left.stands_alone and _is_spread_evenly(found.estimate):
        note = f"The noise in {name} is correlated, so it was read from what the equation leaves."
        return Learnt(found, left.share, [note])
    _, left = _settle(left, as_noise=False)
    if left.share > LOUDEST_LEARNT_NOISE:
        return None
    notes = _hum_notes(design.library, name, np.minimum(left.power, left.local))
    return Learnt(left.refit(as_noise=False, doubted=True), 0.0, notes)


def _settle(left: _Leftover, as_noise: bool) -> tuple[Fit, _Leftover]:
    """Alternate between the weights and the equation, for as long as the noise falls."""
    for _ in range(MAX_ROUNDS):
        found, before = left.refit(as_noise), left
        left = _Leftover(left.design, found.estimate.model)
        if np.mean(np.log(before.local / left.local)) < 0.02 and left.level > 0.9 * before.level:
            break
    return found, left


def _nearby(patch: Patch, values: np.ndarray) -> np.ndarray:
    """The mean over each row and those next to it."""
    table = np.zeros((2, *(high - low + 3 for low, high in patch.bands)))
    places = tuple(place + 1 for place in patch.places)
    table[0][places], table[1][places] = values, 1
    total, count = window_sum(table, 1, range(1, table.ndim))
    return np.asarray(total[places] / count[places])


def _with_noise(library: WeakLibrary, kept: np.ndarray, factors: np.ndarray) -> WeakLibrary:
    patches, columns = [], []
    parts = map(library.by_patch, (kept, factors, library.columns))
    for patch, rows, factor, block in zip(library.patches, *parts, strict=True):
        if rows.any():
            patches.append(patch.with_rows(rows, factor))
            columns.append(block[rows])
    return replace(library, patches=patches, columns=np.concatenate(columns))


def _is_spread_evenly(estimate: Estimate) -> bool:
    """Whether the residual is spread over space and time as evenly as Gaussian noise."""
    library = estimate.design.library
    scaled = estimate.design.residual(estimate.model).conj() / np.sqrt(estimate.weighted.variance)
    kurtoses = []
    for patch, rows in zip(library.patches, library.by_patch(scaled), strict=True):
        field = patch.transform.synthesise(rows)
        inside = field[np.ix_(*(axis.taper > 0.8 for axis in patch.axes))]
        kurtoses.append(np.mean(inside**4) / max(np.mean(inside**2) ** 2, 1e-300))
    return bool(np.median(kurtoses) < MAX_KURTOSIS)


def _hum_notes(library: WeakLibrary, name: str, excess: np.ndarray) -> list[str]:
    """A sentence if most of what is left lies at one frequency, and is the same in all places."""
    patch, own = library.patches[0], library.by_patch(excess)[0]
    uniform = np.abs(patch.modes[1:]).max(axis=0) <= 1
    turns = abs(patch.modes[0, own.argmax()])
    if turns < 3 or own[uniform & (abs(abs(patch.modes[0]) - turns) <= 1)].sum() < own.sum() / 2:
        return []
    period = patch.axes[0].period * patch.steps[0] / turns
    return [
        f"All of {name} oscillates with a period of about {period:.2g}, which the equation does "
        "not explain. That is hum or a uniform source, and was given little weight."
    ]
