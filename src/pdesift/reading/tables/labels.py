"""Read the field and the position from a label such as `T5cm`, `z=0.2 m` or `T (K) @ t=1`."""

import re
from dataclasses import dataclass

from pdesift.reading import naming
from pdesift.reading.tables.cells import is_value

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_WORD = r"[^\W\d_]+"
_ASSIGNED = re.compile(rf"({_WORD})\s*=\s*({_NUMBER})\s*(?:({_WORD})\b(?!\s*=))?")
_NUMBERED = re.compile(rf"(.*?)[\s_:@]*({_NUMBER})[\s_]*({_WORD})?")
_TIME_UNIT = re.compile("[mµμun]?s|secs?|mins?|h|hrs?|hours?|d|days?", re.IGNORECASE)
_LENGTH_UNIT = re.compile("[kcdmuµμn]?m|ft|in|inch|px", re.IGNORECASE)


@dataclass(frozen=True)
class Label:
    """`axes`, `points` and `axis_units` go together. An axis without a name is the empty text."""

    field: str
    units: str
    axes: tuple[str, ...]
    points: tuple[str, ...]
    axis_units: tuple[str, ...]

    @property
    def only_counts(self) -> bool:
        """As in `sensor3` or `x1`, where the number is no position."""
        return self.axis_units == ("#",)


def parse_label(text: str) -> Label | None:
    if is_value(text):
        return Label("", "", ("",), (text,), ("",))
    if assigned := _ASSIGNED.findall(text):
        rest = re.sub(r"[(\[][\s,;]*[)\]]|\bat\b", "", _ASSIGNED.sub("", text))
        field, attrs = naming.split_units(rest.strip(" @_,;:"))
        axes, points, units = zip(*assigned, strict=True)
    else:
        rest, attrs = naming.split_units(text)
        if not (match := _NUMBERED.fullmatch(rest)):
            return None
        field, point, unit = match[1], match[2], match[3] or ""
        if field and unit and not (_TIME_UNIT.fullmatch(unit) or _LENGTH_UNIT.fullmatch(unit)):
            return None
        counts = field and not unit and point.lstrip("-").isdigit()
        axis = "t" if _TIME_UNIT.fullmatch(unit) else ""
        # `T` or `TC` is a temperature, unless the unit says that the number is a time.
        if naming.is_space(field) or (
            naming.time_rank(field) and (field[0] != "T" or naming.is_clock(field) or axis)
        ):
            field, axis = "", axis or field
        axes, points, units = (axis,), (point,), ("#" if counts else unit,)
    own = attrs.get("units", "")
    if not field and own and units == ("",):
        own, units = "", (own,)
    return Label(field.strip(" @_"), own, axes, points, units)
