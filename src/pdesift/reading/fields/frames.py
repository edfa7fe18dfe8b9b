"""Join arrays that were saved one time step at a time: `u{1}`, `u_0010` or `step3/u`."""

import re
from collections import defaultdict

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import limits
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
        if len(frames) < limits.LONG_AXIS or not alike or name in arrays:
            continue
        if len(frames) * frames[0].size > limits.MAX_WHOLE_VALUES:
            raise InputError(
                f"The frames of {name} hold more than {limits.MAX_WHOLE_VALUES:,} values: save "
                "them as one array, which can be read in pieces."
            )
        for path in paths.values():
            del joined[path]
        joined[name] = _stacked(frames)
        notes.append(f"Joined {paths[numbers[0]]} to {paths[numbers[-1]]} into {name}.")
    return joined


def _stacked(frames: list[xr.Variable]) -> xr.Variable:
    values = np.stack([frame.values for frame in frames])
    if values.ndim > 1 and values[0].size > 1 and np.all(values == values[0]):
        return frames[0]  # a coordinate, saved again with every frame
    reverse = frames[0].encoding.get("reversed", False)
    stack = unnamed(np.moveaxis(values, 0, -1) if reverse else values, frames[0].attrs)
    stack.encoding["reversed"] = reverse
    return stack
