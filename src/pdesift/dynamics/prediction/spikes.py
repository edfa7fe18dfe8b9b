"""Take outliers out of a single frame, where sift's repair, which needs time, cannot.

This is Hampel's filter: a cell far from the running median is replaced by it.
"""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from scipy import ndimage

# The window's width along each axis, by the number of space dimensions.
WIDTH = {1: 7, 2: 3, 3: 3}
# A spike is this many times as far from the median as cells near it are from their neighbours.
FAR = 6.0
# Fewer spikes than this may be point sources, and are kept.
FEWEST = 4


def without_spikes(frame: xr.Dataset, fields: Sequence[str]) -> tuple[xr.Dataset, list[str]]:
    """Return the frame, a run of one time, with the fields' spikes replaced, and notes on them."""
    notes = []
    for name in fields:
        values = frame[name].values[0]
        if np.isnan(values).all():
            continue
        known = np.where(np.isnan(values), np.nanmean(values), values)
        parts = (known.real, known.imag) if np.iscomplexobj(known) else (known,)
        medians = [ndimage.median_filter(p, WIDTH[p.ndim], mode="nearest") for p in parts]
        smooth = np.tensordot([1, 1j][: len(parts)], medians, 1)
        steps = np.max([abs(known - np.roll(known, 1, axis)) for axis in range(known.ndim)], axis=0)
        usual = np.median(steps)
        near = ndimage.median_filter(steps, 2 * WIDTH[known.ndim] + 1, mode="nearest")
        spikes = np.abs(values - smooth) > FAR * np.maximum(near, usual)
        # A start that is level nearly everywhere was drawn, not measured.
        if usual and spikes.sum() >= FEWEST:
            frame = frame.assign({name: frame[name].where(~spikes, smooth)})
            notes.append(f"Replaced {spikes.sum()} outliers in the start of {name}.")
    return frame, notes
