"""The options for reading data, which every function that takes data shares."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from pdesift.core.errors import InputError


class ReadOptions(TypedDict, total=False):
    """Each is needed only where the data does not say. `docs/files.md` has examples.

    - `var`: the variables to use.
    - `dims`: the names of an array's axes, or of a table's coordinate columns.
    - `time`: the axis that is time.
    - `spacing`: the step of `t`, `x`, `y`, `z`, or of an axis by its own name.
    """

    var: str | Sequence[str] | None
    dims: str | Sequence[str] | None
    time: str | None
    spacing: Mapping[str, float] | None


def check_names(options: ReadOptions) -> None:
    """Python does not check keywords that arrive as `**options`."""
    if unknown := sorted(options.keys() - ReadOptions.__annotations__.keys()):
        raise TypeError(f"got an unexpected keyword argument {unknown[0]!r}")


def as_list(names: str | Sequence[str] | None) -> Sequence[str] | None:
    return [names] if isinstance(names, str) else names


def axis_names(dims: str | Sequence[str] | None) -> list[str] | None:
    if not dims:
        return None
    names = [name.strip() for name in (dims.split(",") if isinstance(dims, str) else dims)]
    if not all(names) or len(set(names)) < len(names):
        raise InputError('`dims` needs a different name for each axis, such as `dims="x,t"`.')
    return names
