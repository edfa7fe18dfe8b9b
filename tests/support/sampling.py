"""Tables of samples of exact solutions, at places and times that form no grid."""

import numpy as np
import pandas as pd


def scattered(fields, count, noise=0.02, outliers=0.0, seed=0, spans=((0, 2), (-6, 8))):
    """`fields` is a function of the coordinates, or several by name. Sizes are in spreads."""
    rng = np.random.default_rng(seed)
    points = [rng.uniform(*span, count) for span in spans]
    table = pd.DataFrame(dict(zip("txy", points, strict=False)))
    for name, function in (fields if isinstance(fields, dict) else {"u": fields}).items():
        exact = function(*points)
        errors = noise * rng.normal(size=count) + 5 * rng.normal(size=count) * (
            rng.random(count) < outliers
        )
        table[name] = exact + exact.std() * errors
    return table


def modes(rate, wavenumbers=(0.5, 1.1, 1.9), phase=0.0):
    """The real part of a sum of waves exp(ikx + rate(k) t), at any points."""
    return lambda t, x: sum(
        np.exp(1j * k * (x + k + phase) + rate(k) * t).real for k in wavenumbers
    )
