"""Tecplot's text format: named variables in zones, each of which may have its own time."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from pdesift.core.errors import InputError
from pdesift.reading import naming
from pdesift.reading.tables.table import Table

_VARIABLES = re.compile(r"^\s*VARIABLES\s*=", re.IGNORECASE | re.MULTILINE)
_ZONE = re.compile(r"^\s*ZONE\b", re.IGNORECASE | re.MULTILINE)
_VALUES = re.compile(r"^[ \t]*[-+.\d]", re.MULTILINE)
_SETTING = re.compile(r'(\w+)\s*=\s*("[^"]*"|\([^)]*\)|[^\s,]+)')


def is_tecplot(head: str) -> bool:
    return bool(_VARIABLES.search(head))


def read_tecplot(path: Path, encoding: str) -> Table:
    text = re.sub(r"(?m)^\s*#.*\n", "", path.read_text(encoding=encoding))
    listing, *zones = _ZONE.split(_VARIABLES.split(text, maxsplit=1)[1])
    if not zones:
        listing, values = _cut(listing)
        zones = ["\n" + values]
    listing = re.split(r"(?im)^\s*(?:DATASETAUXDATA|VARAUXDATA|FILETYPE|TITLE)\b", listing)[0]
    names = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|([^\s,"]+)', listing)]
    timed = any(naming.is_clock(naming.split_units(name)[0]) for name in names)
    parts = [_zone(path, zone, len(names)) for zone in zones]
    body = pd.DataFrame(np.concatenate([values for values, _ in parts]))
    times, lengths = [time for _, time in parts], [len(values) for values, _ in parts]
    if not timed and None not in times:
        names, body[len(names)] = [*names, "t"], np.repeat(np.array(times, float), lengths)
    return Table(names, [], body.set_axis(pd.RangeIndex(1, len(body) + 1)), pd.Index([]), ".")


def _cut(text: str) -> tuple[str, str]:
    """The part before the first line of numbers, and the rest."""
    start = match.start() if (match := _VALUES.search(text)) else len(text)
    return text[:start], text[start:]


def _zone(path: Path, zone: str, width: int) -> tuple[np.ndarray, str | None]:
    """A row per node, and the zone's time."""
    head, values = _cut(zone)
    settings = {key.upper(): value.strip('"') for key, value in _SETTING.findall(head)}
    if "CELLCENTERED" in head.upper() or settings.keys() & {"VARSHARELIST", "PASSIVEVARLIST", "D"}:
        raise InputError(
            f"{path.name} has shared or cell-centred variables: export every variable at the nodes."
        )
    numbers = np.fromstring(re.sub("[dD]", "e", values).replace(",", " "), sep=" ")
    sides = [int(settings[key]) for key in ("I", "J", "K", "N", "NODES") if key in settings]
    nodes = int(np.prod(sides)) if sides else -(-len(numbers) // width)
    if len(numbers) < nodes * width:
        raise EOFError("a zone is shorter than its header says")
    packing = settings.get("DATAPACKING", settings.get("F", "")).upper()
    by_point = (
        "POINT" in packing
        if packing
        else len(values.partition("\n")[0].replace(",", " ").split()) == width
    )
    # The connections of finite elements follow the nodes.
    rows = numbers[: nodes * width].reshape((nodes, width), order="C" if by_point else "F")
    return rows, settings.get("SOLUTIONTIME")
