"""Sentences that tell the user what was chosen, kept as a JSON list in the attribute `notes`."""

import json
from collections.abc import Iterable

import xarray as xr

MAX_LISTED = 8


def notes_of(data: xr.Dataset | xr.DataArray) -> list[str]:
    """The notes on some data. Another program's attribute of the same name gives none."""
    try:
        notes = json.loads(data.attrs.get("notes", "[]"))
    except (TypeError, ValueError):
        return []
    return [str(note) for note in notes] if isinstance(notes, list) else []


def as_attrs(notes: Iterable[str]) -> dict[str, str]:
    return {"notes": json.dumps(list(dict.fromkeys(notes)))}


def listed(names: Iterable[object]) -> str:
    """Names for a message, cut short if they are many."""
    texts = [str(name) for name in names]
    more = f" and {len(texts) - MAX_LISTED} more" if len(texts) > MAX_LISTED else ""
    return ", ".join(texts[:MAX_LISTED]) + more


def spacing_option(axes: Iterable[str]) -> str:
    """The option that gives these axes their steps, for a message."""
    steps = ", ".join(f'"{axis}": STEP' for axis in axes)
    return f"`spacing={{{steps}}}`"
