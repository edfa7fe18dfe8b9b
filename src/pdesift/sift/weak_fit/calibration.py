"""Calibrate the offsets and gains of the sensors, or of the frames, by the equation itself.

They are few numbers w, scaled to unit variance, and add J w to the rows' residual. In units of the
remaining noise, the rows then have the covariance I + J J'. So the columns are multiplied by its
inverse square root, after which the usual search, errors and verdict apply: this is a regression
with random effects. J depends on the equation, and the columns on w, so the two are found in turn.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pdesift.numerics.arrays import along, as_complex, as_real
from pdesift.sift.measurement.miscalibration import Scatter, normal_equations, scatter
from pdesift.sift.thresholds import CHANCE, FAINTEST, MISCALIBRATED, NEARLY_WHITE
from pdesift.sift.weak_fit.design import Design
from pdesift.sift.weak_fit.estimate import Estimate
from pdesift.sift.weak_fit.fitting import Fit, fit
from pdesift.sift.weak_fit.pruning import prune
from pdesift.sift.weak_fit.shared_noise import SHORTEST
from pdesift.sift.weak_form.patch import Patch
from pdesift.sift.weak_form.resampling import smooth
from pdesift.sift.weak_form.weak_library import WeakLibrary, fluxes

MAX_ROUNDS = 5
# The rounds end when the terms stand, and the misfit changes by less than this share.
SETTLED = 0.05
# Bounds the work.
MAX_ROWS = 2400
# The errors may be this many times as large as they seem: few numbers show them, and a few bad
# sensors often make most of them.
MARGIN = 1.5
# What is nonlinear in the errors is left over, so the noise counts as at least this share of them.
LEFT_OVER = 0.02


class Calibrated(NamedTuple):
    fit: Fit
    note: str
    looks_random: bool


def fit_calibrated(estimate: Estimate) -> Calibrated | None:
    """None unless one real field has such errors."""
    library, plan = estimate.design.library, estimate.design.plan
    name, patches = plan.lhs.name, library.patches
    simple = len(patches[0].fields) == 1 and estimate.design.is_real
    noisy = library.about["noise_level"][name] > FAINTEST
    if not (simple and noisy and len(library.columns) <= MAX_ROWS):
        return None
    parts = [_Lines.of(patch, name) for patch in patches]
    if not (kinds := sorted({"sensors" if part.axis else "frames" for part in parts if part})):
        return None
    library, lines = library.with_plans([plan]), list(filter(None, parts))
    for _ in range(MAX_ROUNDS):
        rows = zip(parts, patches, library.by_patch(library.columns), strict=True)
        own = [p.rows(library, estimate.model) if p else (patch, c, c) for p, patch, c in rows]
        corrected, plain, mixed = zip(*own, strict=True)
        unmixed = replace(library, patches=list(corrected), columns=np.concatenate(plain))
        if not np.isfinite(unmixed.columns).all():  # The field has left the domain of a function.
            return None
        calibrated = replace(unmixed, columns=np.concatenate(mixed), before_mixing=unmixed)
        found = prune(fit(Design(calibrated, plan)))
        before, estimate = estimate, found.estimate
        for each in lines:
            each.update(estimate.model)
        if estimate.terms == before.terms and abs(estimate.misfit / before.misfit - 1) < SETTLED:
            break
    lines_of = f"{' and '.join(kinds)} of {name}"
    note = f"The errors of single {lines_of} were calibrated as offsets and gains."
    return Calibrated(found, note, all(each.look_random for each in lines))


class _Lines:
    """A patch's sensors or frames, the present estimate of w, and the field without it."""

    @staticmethod
    def of(patch: Patch, name: str) -> "_Lines | None":
        """Those that scatter most, if any do. A plane has too many sensors."""
        axes = [a for a in ((0, 1) if len(patch.dims) == 2 else (0,)) if patch.shape[a] >= SHORTEST]
        if patch.colour <= NEARLY_WHITE or not axes:
            return None
        values, tapers = patch.fields[name], [axis.taper for axis in patch.axes]
        u = (patch.smoothed.fields[name] - values.mean()) / values.std()
        found = {a: scatter(_by_line(values, a), _by_line(u, a), tapers[a]) for a in axes}
        axis = max(axes, key=lambda a: found[a].excess)
        errors, white = found[axis], min(each.noise for each in found.values())
        # The patterns also take a little of noise that is correlated along the lines.
        correlated = values.size / values.shape[axis] * (1 - white / errors.noise) / 2
        differ = errors.excess > MISCALIBRATED + correlated
        return _Lines(patch, name, axis, errors) if differ else None

    def __init__(self, patch: Patch, name: str, axis: int, errors: Scatter) -> None:
        self.name, self.axis, self.factors = name, axis, MARGIN * errors.factors
        self.field, count = patch.fields[name], patch.shape[axis]
        self.centre, self.spread = self.field.mean(), self.field.std()
        noise = max(errors.noise, LEFT_OVER**2 * np.sum(errors.factors**2))
        levels = {name: np.full_like(patch.noise[name], noise)}
        self.patch = replace(patch, noise=levels, variance={name: noise}, profile={}, colour=1.0)
        # The errors' fine waves show without any equation, and would swamp the high derivatives.
        coarse = smooth(self.field, axis, min(int(3 * errors.reach * count) + 8, count // 2))
        self.patterns = self._patterns(coarse)
        grams, sums = normal_equations(
            _by_line(self.patterns, axis + 1, 1), _by_line(self.field - coarse, axis)
        )
        self._subtract(np.linalg.solve(grams + noise * np.eye(2), sums[..., None])[..., 0].T)
        self.weights = np.zeros(2 * count)
        # From a model to the most likely w, by the latest linearisation.
        self._most_likely: Callable[[np.ndarray], np.ndarray] = lambda _: self.weights

    @property
    def look_random(self) -> bool:
        """A source, or a rate that varies, passes for errors that form one strong wave."""
        waves, count = np.fft.rfft(MARGIN * self.weights.reshape(2, -1)), len(self.weights) / 2
        return bool(np.abs(waves).max() ** 2 / count < np.log(count / CHANCE))

    def _patterns(self, field: np.ndarray) -> np.ndarray:
        return np.array([a + b * (field - self.centre) / self.spread for a, b in self.factors])

    def _subtract(self, weights: np.ndarray) -> None:
        for pattern, own in zip(self.patterns, weights.reshape(2, -1), strict=True):
            self.field = self.field - pattern * along(own, self.axis, pattern.ndim)

    def rows(self, library: WeakLibrary, model: np.ndarray) -> tuple[Patch, np.ndarray, np.ndarray]:
        """The corrected patch, its columns, and those mixed about a model and the present w."""
        patch = replace(self.patch, fields={self.name: self.field})
        with np.errstate(all="ignore"):
            columns = patch.integrate(fluxes(library.plans))
        if not np.isfinite(columns).all():
            return patch, columns, columns
        design = Design(replace(library, patches=[patch], columns=columns), library.plans[0])
        operator = design.noises[0].operator(design.combination(model)[:, 0])
        self.patterns = self._patterns(patch.smoothed.fields[self.name])
        # A gain that all lines share shrinks the noise along with the field, which is no merit.
        shrinking = _scaled_noise(design, model)[:, None] / (self.spread * patch.shape[self.axis])
        pairs = zip(self.patterns, self.factors[:, 1], strict=True)
        effects = np.hstack([operator.of_lines(p, self.axis) - g * shrinking for p, g in pairs])
        scale = np.sqrt(2 / design.row_variances(model))[:, None]
        left, sizes, right = np.linalg.svd(as_real(effects * scale), full_matrices=False)
        removed = effects @ self.weights

        def most_likely(model: np.ndarray) -> np.ndarray:
            residual = as_real((design.residual(model) + removed) * scale[:, 0])
            return np.asarray(residual @ left * (sizes / (1 + sizes**2)) @ right)

        self._most_likely = most_likely
        rows = as_real(np.column_stack([design.target + removed, columns[:, 1:]]) * scale)
        rows -= left * (1 - 1 / np.sqrt(1 + sizes**2)) @ (left.T @ rows)
        return patch, columns, as_complex(rows) / scale

    def update(self, model: np.ndarray) -> None:
        weights = self._most_likely(model)
        self._subtract(weights - self.weights)
        self.weights = weights


def _scaled_noise(design: Design, model: np.ndarray) -> np.ndarray:
    """The most likely noise's part in what scaling the field does to the residual."""
    weighted = design.weigh(model)
    noise = (design.columns - weighted.columns / weighted.scale[:, None, None])[..., 0]
    powers = np.array([flux.degree - 1 for flux in design.plan.fluxes])
    return np.asarray(design.residual(model) - noise @ (powers * model[:, 0]))


def _by_line(values: np.ndarray, axis: int, kept: int = 0) -> np.ndarray:
    """As (cell, line), after the first `kept` axes."""
    return np.moveaxis(values, axis, -1).reshape(*values.shape[:kept], -1, values.shape[axis])
