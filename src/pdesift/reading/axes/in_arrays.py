"""Match the unnamed axes of an array with the coordinate vectors stored beside it."""

import re
from collections.abc import Sequence

import numpy as np
import xarray as xr

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.axes.time_and_space import Variables, is_monotonic, is_temporal
from pdesift.reading.notes import listed, spacing_option

_LIST_ITEM = re.compile(r"(.*)\{\d+\}|(arr)_\d+")


def mesh_axis(path: str, variable: xr.Variable) -> int | None:
    """The one axis along which an array from `meshgrid` varies; None for any other array."""
    vector = mesh_vector(variable) if naming.is_axis(naming.leaf(path)) else None
    return None if vector is None else variable.dims.index(vector.dims[0])


def mesh_vector(variable: xr.Variable) -> xr.Variable | None:
    """The vector that `meshgrid` made an array from; None for any other array."""
    if variable.ndim < 2 or not variable.size:
        return None
    corner = variable[(slice(0, 3),) * variable.ndim].values
    varying = [axis for axis in range(corner.ndim) if np.any(corner != corner.take([0], axis))]
    if len(varying) != 1:
        return None
    # A temperature `T` may well be uniform in one corner, but not along its far edge too.
    near, far = (_edge(variable, varying[0], side) for side in (0, -1))
    return near if is_monotonic(near.values) and np.array_equal(near, far) else None


def _edge(variable: xr.Variable, axis: int, side: int = 0) -> xr.Variable:
    return variable[tuple(slice(None) if i == axis else side for i in range(variable.ndim))]


def coordinate_vectors(arrays: Variables, time: str | None) -> dict[str, xr.Variable]:
    """Every array that could be a coordinate, as a vector."""
    vectors = {}
    for path, variable in arrays.items():
        name = naming.leaf(path)
        if (axis := mesh_axis(path, variable)) is not None:
            vectors[path] = _edge(variable, axis)
        elif variable.ndim == 1 and variable.size > 1:
            plain = naming.axis_name(name) in ("t", "time", *naming.SPACE_LETTERS)
            plain |= name == time or variable.dtype.kind in "OSU"
            if plain or is_monotonic(variable.values):
                vectors[path] = variable
    return vectors


def match_axes(
    name: str,
    field: xr.Variable,
    others: Variables,
    dims: Sequence[str] | None,
    time: str | None,
    notes: list[str],
) -> tuple[list[str], dict[str, str]]:
    """The name of each of the field's axes, and the path of the coordinate of those with one."""
    vectors = coordinate_vectors(others, time)
    labels = _labels(vectors, field.shape, time)
    # The user's order of axes is MATLAB's, the reverse of that in a v7.3 file.
    order = slice(None, None, -1 if field.encoding.get("reversed") else 1)
    shape = field.shape[order]
    if dims:
        axes, coords = list(dims), _for_given_axes(name, shape, dims, vectors, labels, time)
    else:
        meshes = _placed_meshes(field.shape, {path: others[path] for path in vectors})
        placed = [meshes.get(axis) for axis in range(field.ndim)][order]
        placed = _by_length(name, shape, placed, vectors, labels, time, notes)
        axes = _complete(name, shape, [labels[path] if path else None for path in placed], time)
        coords = {axis: path for axis, path in zip(axes, placed, strict=True) if path}
    for dim, path in coords.items():
        if naming.leaf(path) != dim:
            notes.append(f"Took {path} as the coordinate {dim}.")
    return axes[order], coords


def _placed_meshes(shape: tuple[int, ...], arrays: Variables) -> dict[int, str]:
    """The field's axis for each array from `meshgrid`, which may span only some of the axes."""
    placed = {}
    for path, mesh in arrays.items():
        starts = [i for i in range(len(shape)) if shape[i : i + mesh.ndim] == mesh.shape]
        if (axis := mesh_axis(path, mesh)) is None or not starts:
            continue
        if len(starts) > 1:
            raise _ambiguous("The field", shape, [naming.leaf(path) for path in arrays])
        placed[starts[0] + axis] = path
    return placed


def point_coordinates(shape: tuple[int, ...], arrays: Variables) -> dict[str, xr.Variable]:
    """The vectors x, y... of a field that has one axis for all its points, as a flattened plane."""
    for length in shape if len(shape) == 2 and shape[0] != shape[1] else ():
        found = {
            path: vector
            for path, vector in arrays.items()
            if vector.shape == (length,) and naming.is_surely_space(naming.leaf(path))
        }
        letters = {naming.axis_name(naming.leaf(path)).lower() for path in found}
        if len(letters) > 1 and not all(is_monotonic(v.values) for v in found.values()):
            return found
    return {}


def _labels(vectors: Variables, shape: tuple[int, ...], time: str | None) -> dict[str, str]:
    """The axis that each vector stands for. In an unnamed list the last is time."""
    labels = {path: naming.axis_name(naming.leaf(path)) for path in vectors}
    lists: dict[str, list[str]] = {}
    for path, vector in vectors.items():
        if (match := _LIST_ITEM.fullmatch(path)) and vector.size in shape:
            lists.setdefault(match[1] or match[2], []).append(path)
    for items in lists.values():
        if len(items) == len(shape):
            dated = [path for path in items if path == time or is_temporal(vectors[path])]
            clock = (dated or items)[-1]
            space = [path for path in items if path != clock]
            labels |= {clock: "t", **dict(zip(space, naming.SPACE_LETTERS, strict=False))}
    return labels


def _is_time(path: str, label: str, vector: xr.Variable, time: str | None) -> bool:
    return time in (path, naming.leaf(path)) or is_temporal(vector) or naming.time_rank(label) > 0


def _for_given_axes(
    name: str,
    shape: tuple[int, ...],
    dims: Sequence[str],
    vectors: Variables,
    labels: dict[str, str],
    time: str | None,
) -> dict[str, str]:
    if len(dims) != len(shape):
        raise InputError(
            f"{name} has {len(shape)} axes, of lengths {listed(shape)}, but `dims` names "
            f"{len(dims)}: give one name for each, in that order."
        )
    coords = {}
    for dim, length in zip(dims, shape, strict=True):
        named = [p for p in vectors if dim.lower() in (labels[p].lower(), naming.leaf(p).lower())]
        if not named and (dim == time or naming.time_rank(dim)):
            named = [p for p in vectors if _is_time(p, labels[p], vectors[p], time)]
        fitting = [path for path in named if vectors[path].size == length]
        if named and not fitting and vectors[named[0]].size in shape:
            raise InputError(
                f"`dims` makes {dim} an axis of length {length}, but the coordinate {named[0]} has "
                f"{vectors[named[0]].size} points: list the axes in the order of the shape {shape}."
            )
        if fitting:
            coords[dim] = min(fitting, key=lambda path: naming.leaf(path) != dim)
    for dim, length in zip(dims, shape, strict=True):
        spare = [p for p, v in vectors.items() if v.size == length and p not in coords.values()]
        unmatched = [d for d, n in zip(dims, shape, strict=True) if n == length and d not in coords]
        if len(spare) == 1 and unmatched == [dim]:
            coords[dim] = spare[0]
    return coords


def _by_length(
    name: str,
    shape: tuple[int, ...],
    placed: list[str | None],
    vectors: Variables,
    labels: dict[str, str],
    time: str | None,
    notes: list[str],
) -> list[str | None]:
    """`placed`, with a vector for each further axis whose length tells which it is."""
    timed = {path for path in vectors if _is_time(path, labels[path], vectors[path], time)}

    def surety(path: str) -> tuple[bool, bool, bool]:
        plain = labels[path].lower() in ("t", "time", *naming.SPACE_LETTERS)
        return naming.leaf(path) == time, plain, path in timed or naming.is_space(labels[path])

    placed = list(placed)
    for length in dict.fromkeys(shape):
        slots = [axis for axis, n in enumerate(shape) if n == length and not placed[axis]]
        taken = {labels[path].lower() for path in placed if path}
        # `x` and `X` are one coordinate; the plainer name stands for both.
        fitting = {
            labels[path].lower(): path
            for path in sorted(vectors, key=lambda p: (naming.leaf(p) == labels[p].lower(), p))
            if vectors[path].size == length and labels[path].lower() not in taken
        }
        ranked = sorted(sorted(fitting.values(), key=labels.__getitem__), key=surety, reverse=True)
        if not slots or not ranked:
            continue
        chosen, runner_up = ranked[: len(slots)], ranked[len(slots) : len(slots) + 1]
        first = vectors[chosen[0]].values
        interchangeable = (
            len(chosen) == len(slots)
            and not timed.intersection(chosen)
            and all(naming.is_space(labels[path]) for path in chosen)
            and all(np.array_equal(vectors[path].values, first) for path in chosen)
        )
        tied = runner_up and surety(runner_up[0]) == surety(chosen[-1])
        if tied or (len(slots) > 1 and not interchangeable):
            raise _ambiguous(
                name, shape, [labels[path] for path in vectors if vectors[path].size in shape]
            )
        if len(slots) > 1:
            order = " before ".join(labels[path] for path in chosen)
            notes.append(f"Two axes of {name} are alike: took {order}. `dims` gives another order.")
        for axis, path in zip(slots, chosen, strict=True):
            placed[axis] = path
    return placed


def _complete(
    name: str, shape: tuple[int, ...], labels: list[str | None], time: str | None
) -> list[str]:
    """Names for the axes without a coordinate, if it is clear which axis is time."""
    known = [label for label in labels if label]
    has_time = any(naming.time_rank(label) or label == time for label in known)
    bare = len(labels) - len(known)
    if bare and not has_time and (bare > 1 or not all(map(naming.is_space, known))):
        raise _ambiguous(name, shape, known)
    used = [label.lower() for label in known]
    letters = [*naming.SPACE_LETTERS, *(f"x{number}" for number in range(4, len(shape) + 1))]
    free = iter([letter for letter in letters if letter not in used] if has_time else ["t"])
    return [label or next(free) for label in labels]


def _ambiguous(name: str, shape: tuple[int, ...], coordinates: Sequence[str]) -> InputError:
    usual = [*naming.SPACE_LETTERS[: len(shape) - 1], "t"]
    names = list(dict.fromkeys(coordinates))
    example = ",".join(sorted(names, key=naming.time_rank) if len(names) == len(shape) else usual)
    found = f"the lengths of {listed(names)} do" if names else "the file does"
    steps = spacing_option(usual)
    return InputError(
        f"{name} has shape {shape}, and {found} not tell which axis is which: name them in that "
        f'order with `dims`, such as `dims="{example}"`'
        + ("." if names else f", and give their spacing with {steps}.")
    )
