"""Values that are no measurements. Noise never repeats a value exactly, so repeats reveal them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pdesift.numerics.arrays import along, neighbours, part, sample, window_sum
from pdesift.sift.measurement.noise import Differences
from pdesift.sift.thresholds import CHANCE, FAINTEST, LEAST_SHARE_OF_CELLS, OVER_REPRESENTED

# A marker is far from its neighbours in this share of its cells.
OUT_OF_PLACE = 0.3


class Invalid(NamedTuple):
    cells: np.ndarray
    kind: str  # completes "these values ..."
    clipped: bool = False


def invalid_cells(values: np.ndarray) -> Iterator[Invalid]:
    if np.iscomplexobj(values):
        return
    same = values[1:] == values[:-1]
    for special in _special_values(values):
        same &= ~special.cells[1:]
        yield special
    if (blank := _blank_frames(values)).any():
        same[blank[1:]] = False
        cells = np.broadcast_to(along(blank, 0, values.ndim), values.shape)
        yield Invalid(cells, "lie in blank frames")
    if not same.any():
        return
    # A plateau repeats its neighbours in space too, and is the field's own.
    varied = np.zeros(values.shape, bool)
    for axis in range(1, values.ndim):
        differs = np.diff(values, axis=axis) != 0
        part(varied, axis, 1)[...] |= differs
        part(varied, axis, 0, -1)[...] |= differs
    repeats = np.concatenate([np.zeros_like(same[:1]), same & varied[1:]])
    if not repeats.any() or not _noise(values, ~repeats):
        return
    space = tuple(range(1, values.ndim))
    frames = np.r_[False, same.all(axis=space)] & repeats.any(axis=space)
    if frames.any() and frames.mean() < 0.5:
        cells = np.broadcast_to(along(frames, 0, values.ndim), values.shape)
        yield Invalid(cells, "repeat the frame before")
        repeats[frames] = False
    if (stuck := _stuck(repeats, varied)).any():
        yield Invalid(stuck, "come from sensors that are stuck")


def _blank_frames(values: np.ndarray) -> np.ndarray:
    """Frames of one value between others. A field may well start from rest, or come to it."""
    frames = values.reshape(len(values), -1)
    flat = frames[:, 0] == frames[:, frames.shape[1] // 2]
    flat[flat] = (frames[flat] == frames[flat, :1]).all(axis=1)
    between = np.logical_or.accumulate(~flat) & np.logical_or.accumulate(~flat[::-1])[::-1]
    return flat & between & (flat.mean() < 0.25)


def frequent_values(values: np.ndarray) -> list[tuple[float, int]]:
    """Those far more frequent than the values beside them, with -1 if least and 1 if largest."""
    some = sample(values)
    distinct, counts = np.unique(some[np.isfinite(some)], return_counts=True)
    if len(distinct) < 8 or counts.max() < LEAST_SHARE_OF_CELLS * len(some):
        return []
    padded = np.pad(counts, 1)
    frequent = counts > OVER_REPRESENTED * np.maximum(padded[:-2], padded[2:])
    chosen = np.flatnonzero(frequent & (counts >= LEAST_SHARE_OF_CELLS * len(some)))[:4]
    return [(distinct[i], {0: -1, len(distinct) - 1: 1}.get(i, 0)) for i in chosen]


def _special_values(values: np.ndarray) -> Iterator[Invalid]:
    for value, side in frequent_values(values):
        cells = values == value
        if _is_out_of_place(values, cells, value):
            yield Invalid(cells, f"hold the marker {value:.6g}")
        elif side and is_a_limit(value, cells, _noise(values, ~cells)):
            yield Invalid(cells, f"are clipped at {value:.6g}", clipped=True)


def is_a_limit(value: float, cells: np.ndarray, noise: float) -> bool:
    """For the least or largest value. Zero, or what most cells hold, is the field's background."""
    return 0 < noise < abs(value) and bool(cells.mean() < 0.5)


def _noise(values: np.ndarray, usable: np.ndarray) -> float:
    differences = Differences.of(values, usable)
    noise = differences.white_noise
    return noise if noise and noise > FAINTEST * differences.level.std() else 0.0


def _is_out_of_place(values: np.ndarray, cells: np.ndarray, value: float) -> bool:
    """Whether the value often lies alone, far outside the range of the cells around it."""
    some = sample(np.flatnonzero(cells), 500)
    around = values.take(neighbours(some, values.shape, 1)).reshape(-1, len(some))
    others = (around != value) & np.isfinite(around)
    low, high = (
        around.min(0, where=others, initial=np.inf),
        around.max(0, where=others, initial=-np.inf),
    )
    with np.errstate(invalid="ignore"):
        far = np.maximum(low - value, value - high) > 2 * (high - low)
    return bool(np.mean(far & (others.sum(axis=0) > len(around) / 2)) > OUT_OF_PLACE)


def _stuck(repeats: np.ndarray, varied: np.ndarray) -> np.ndarray:
    """Repeats that last longer than chance allows, while the sensors around them change."""
    usual = np.median(repeats.sum(axis=0) / np.maximum(varied.sum(axis=0), 1)) + 1 / len(repeats)
    if usual > 0.5:
        return np.zeros_like(repeats)
    reach = reach_of_chance(usual, repeats.size)
    cores = ~window_sum(~repeats, reach, [0])
    space = range(1, repeats.ndim)
    crowd = window_sum(repeats.astype(np.float32), 4, space) / 9 ** len(space)
    alone = window_sum(crowd, reach, [0]) / (2 * reach + 1) < 0.5
    return repeats & window_sum(cores & alone, reach, [0])


def reach_of_chance(usual: float, count: int) -> int:
    """Where a share `usual` of the values repeat, chance gives no run of twice this length."""
    return int(np.ceil(np.log(CHANCE / count) / np.log(usual) / 2))
