"""Corrupt a run with outliers, Gaussian noise and missing cells, reproducibly."""

import math
from zlib import crc32

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.core.runs import dims, names
from pdesift.core.storage import record
from pdesift.core.terms import Variable

PATTERNS = ("cells", "patches", "lines")


def corrupt(
    run: xr.Dataset,
    *,
    seed: int,
    outliers: float = 0.0,
    rate_outliers: float = 0.0,
    share: float = 0.1,
    noise: float = 0.0,
    pattern: str = "cells",
    patch: int = 5,
    missing: float = 0.0,
    inputs: bool = False,
) -> xr.Dataset:
    """Return the run with its fields corrupted, and its given inputs too if `inputs` is set.

    Sizes are in standard deviations of the clean field; the real and imaginary parts of a complex
    field each have their own. A cell that is hit gets size x deviation x N(0, 1) added.

    - `outliers`, `noise`: the size of the outliers, and of Gaussian noise in every cell.
    - `share`, `pattern`: outliers hit that share of single `cells`; or of the cells, in `patches`
      of `patch` cells a side; or of each axis's `lines` (whole rows and whole columns).
    - `rate_outliers`: the size of a second, independent set for the time derivative, scaled by
      the clean derivative's deviation. It is stored as `u_t_outliers`, to be added once a method
      has taken its own time derivative.
    - `missing`: the share of cells that become NaN.

    Each field and each kind of damage has its own random stream, so adding one kind does not
    change the others.
    """
    sizes = {"outliers": outliers, "rate_outliers": rate_outliers, "noise": noise}
    shares = {"share": share, "missing": missing}
    _check(seed, sizes, shares, pattern, patch)
    time = dims(run)[0]
    corrupted = run.copy()
    for name in names(run) if inputs else names(run, "field"):
        clean = run[name].values
        values = clean.copy()
        if outliers:
            values += _outliers(clean, outliers, share, pattern, patch, _stream(seed, name, "u"))
        if noise:
            values += noise * _gaussian(clean, clean.shape, _stream(seed, name, "noise"))
        if missing:
            values[_stream(seed, name, "missing").random(clean.shape) < missing] = np.nan
        corrupted[name] = run[name].copy(data=values)
        if rate_outliers and name in names(run, "field"):
            rate = np.gradient(clean, run[time].values, axis=0, edge_order=2)
            drawn = _outliers(rate, rate_outliers, share, pattern, patch, _stream(seed, name, "ut"))
            label = f"{Variable(name, (time,))}_outliers"
            corrupted[label] = (run[name].dims, drawn, {"role": "diagnostic", "rate_of": name})
    settings = {"seed": seed, **sizes, **shares, "pattern": pattern, "patch": patch}
    return record(corrupted, "settings", corrupt=settings | {"inputs": inputs})


def _check(
    seed: int, sizes: dict[str, float], shares: dict[str, float], pattern: str, patch: int
) -> None:
    if seed < 0:
        raise InputError(f"`seed` must be a whole number from 0, not {seed}.")
    for name, size in sizes.items():
        if not 0 <= size < math.inf:
            raise InputError(f"`{name}` is a size in standard deviations, from 0, not {size}.")
    for name, share in shares.items():
        if not 0 <= share < 1:
            raise InputError(f"`{name}` is a share of the cells, from 0 to below 1, not {share}.")
    if pattern not in PATTERNS:
        raise InputError(f"Unknown pattern {pattern!r}: choose one of {', '.join(PATTERNS)}.")
    if patch < 1:
        raise InputError(f"`patch` is a patch's side in cells, from 1, not {patch}.")


def _stream(seed: int, field: str, kind: str) -> np.random.Generator:
    # Python's own hash differs between processes.
    return np.random.default_rng([seed, crc32(field.encode()), crc32(kind.encode())])


def _gaussian(clean: np.ndarray, shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    draws = np.nanstd(clean.real) * rng.standard_normal(shape)
    if np.iscomplexobj(clean):
        return draws + 1j * np.nanstd(clean.imag) * rng.standard_normal(shape)
    return draws


def _outliers(
    clean: np.ndarray, size: float, share: float, pattern: str, patch: int, rng: np.random.Generator
) -> np.ndarray:
    hit = _hits(clean.shape, share, pattern, patch, rng)
    added = np.zeros_like(clean)
    added[hit] = size * _gaussian(clean, (int(hit.sum()),), rng)
    return added


def _hits(
    shape: tuple[int, ...], share: float, pattern: str, patch: int, rng: np.random.Generator
) -> np.ndarray:
    if pattern == "lines":
        hit = np.zeros(shape, bool)
        for axis, length in enumerate(shape):
            hit.swapaxes(0, axis)[rng.choice(length, round(share * length), replace=False)] = True
        return hit
    if pattern == "cells":
        return rng.random(shape) < share
    # Patches may overlap: this density of corners leaves a cell uncovered with chance 1 - share.
    hit = rng.random([n + patch - 1 for n in shape]) < 1 - (1 - share) ** patch ** -len(shape)
    for axis in range(len(shape)):
        hit = np.logical_or.reduce(np.lib.stride_tricks.sliding_window_view(hit, patch, axis), -1)
    return hit
