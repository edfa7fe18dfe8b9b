"""Join arrays that were saved one time step at a time: `u{1}`, `u_0010` or `step3/u`."""

import re
from collections import defaultdict

import numpy as np
import xarray as xr

from pdesift.reading import limits, naming
from pdesift.reading.axes.time_and_space import Variables
from pdesift.reading.formats.named_arrays import Arrays, unnamed

_NUMBERED = re.compile(r"(.*?)[-_/{]?(\d+)\}?(\D*)")


def join_frames(arrays: Variables, notes: list[str]) -> Arrays:
    """`arrays` with each long, evenly numbered series of one shape stacked along a new axis."""
    series: dict[str, dict[int, str]] = defaultdict(dict)
    for path in arrays:
        if match := _NUMBERED.fullmatch(path):
            series[(match[1] + match[3]).strip("/") or "u"][int(match[2])] = path
    joined = dict(arrays)
    for name, paths in series.items():
        numbers = sorted(paths)
        frames = [arrays[paths[number]] for number in numbers]
        alike = len({frame.shape for frame in frames}) == 1 and len(set(np.diff(numbers))) == 1
        if not alike or name in arrays or not _are_frames(frames, arrays):
            continue
        limits.check_whole(len(frames) * frames[0].size)
        for path in paths.values():
            del joined[path]
        joined[name] = stacked(frames)
        notes.append(f"Joined {paths[numbers[0]]} to {paths[numbers[-1]]} into {name}.")
    return joined


def _are_frames(series: list[xr.Variable], arrays: Variables) -> bool:
    """Arrays that have a time axis of their own are fields, however they are numbered."""
    if any(naming.time_rank(str(dim)) for dim in series[0].dims):
        return False
    lengths = {
        v.size for p, v in arrays.items() if naming.time_rank(naming.leaf(p)) and v.size in v.shape
    }
    timed = bool(lengths & (set(series[0].shape) - {1}))
    if len(series) in lengths:
        return len(series) >= limits.LONG_AXIS or (len(series) > 2 and not timed)
    return len(series) >= limits.LONG_AXIS and not timed


def stacked(frames: list[xr.Variable], always: bool = False) -> xr.Variable:
    values = np.stack([frame.values for frame in frames])
    if not always and values.ndim > 1 and values[0].size > 1 and np.all(values == values[0]):
        return frames[0]  # a coordinate, saved again with every frame
    reverse = frames[0].encoding.get("reversed", False)
    stack = unnamed(np.moveaxis(values, 0, -1) if reverse else values, frames[0].attrs)
    stack.encoding = dict(frames[0].encoding)
    return stack
