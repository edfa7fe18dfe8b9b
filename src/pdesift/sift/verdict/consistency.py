"""Whether an equation has the same coefficients in every part of the data.

A true term keeps its coefficient, and a stand-in or an artefact does not. Each coefficient is
allowed to vary by one slow wave along each axis, and between the patches. Multiplying a term by
such a wave only shifts its rows by one mode, so the test needs no new integrals.
"""

import numpy as np

from pdesift.numerics.arrays import as_real
from pdesift.numerics.qr import triangular
from pdesift.sift.thresholds import INCONSISTENT, SYSTEMATIC
from pdesift.sift.weak_fit.estimate import Estimate
from pdesift.sift.weak_form.patch import Patch


def is_consistent(estimate: Estimate) -> bool:
    design, weighted = estimate.design, estimate.weighted
    library, scale = design.library, weighted.scale
    plain = np.einsum(
        "rtf,tf->rt", design.columns[:, estimate.terms], estimate.model[estimate.terms]
    )
    pairs = zip(library.patches, library.by_patch(plain), strict=True)
    shifted = np.concatenate([_times_slow_waves(patch, columns) for patch, columns in pairs])
    numbers = np.repeat(
        np.arange(len(library.patches)), [p.modes.shape[1] for p in library.patches]
    )
    by_patch = [plain * (numbers % 4 == group)[:, None] for group in range(min(numbers[-1] + 1, 4))]
    fitted = design.columns[:, *estimate.places]
    matrix = np.column_stack([fitted, *by_patch[1:], shifted, design.residual(estimate.model)])
    matrix *= scale[:, None]
    if design.is_real:
        matrix = as_real(matrix)
    constant = fitted.shape[1]
    # Beside the fitted columns, the factor shows what the others take from the residual.
    parts = np.abs(triangular(matrix)[constant:, -1]) ** 2
    gain = float(parts[: matrix.shape[1] - 1 - constant].sum())
    freedom = (matrix.shape[1] - 1 - constant) * (1 if design.is_real else 2)
    left = (float(parts.sum()) - gain) / max(weighted.numbers - freedom, 1)
    unit = max(left, min(estimate.misfit, 1))
    whole = weighted.sum_of_squares(design.target)
    beyond_chance = gain - freedom * unit
    return beyond_chance < max(INCONSISTENT * (2 * freedom) ** 0.5 * unit, SYSTEMATIC**2 * whole)


def _times_slow_waves(patch: Patch, columns: np.ndarray) -> np.ndarray:
    """The columns times the cosine and the sine of the slowest wave along each axis."""
    reach = np.abs(patch.modes).max(axis=1) + 1
    rows = np.full(2 * reach + 1, -1)
    count = len(columns)
    if patch.is_real:
        rows[tuple(reach[:, None] - patch.modes)] = count + np.arange(count)
    rows[tuple(reach[:, None] + patch.modes)] = np.arange(count)
    # A mode that is no row holds next to no signal.
    table = np.concatenate([columns, columns.conj(), np.zeros_like(columns[:1])])
    waves = []
    for step in np.eye(len(reach), dtype=int):
        up, down = (table[rows[tuple((reach + s * step)[:, None] + patch.modes)]] for s in (1, -1))
        waves += [(up + down) / 2, (up - down) / 2j]
    return np.column_stack(waves)
