"""What the name of an array, a column or an axis says about it."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from pdesift.core.errors import InputError
from pdesift.reading.notes import listed

SPACE_LETTERS = ("x", "y", "z")
COMPONENTS = ("variable", "component", "field", "species")
_TIME = re.compile(
    "times?|timestamps?|dates?|datetime|tau|elapsed|zeit|datum|temps|tiempo|tempo|tijd"
    "|sec|(second|minute|hour|day|year)s?"
)
_COUNTER = re.compile("(frame|step|timestep|snapshot|iteration)s?")
_SPACE = re.compile(
    "[xyzr]|pos|positions?|space|location|dist|distance|depth|height|altitude|radius|theta|angle"
    "|lon|longitude|lat|latitude|easting|northing"
)
# These name a measured quantity as often as a position.
_DOUBTFUL_SPACE = re.compile("r|height|altitude|radius|theta|angle")
_POSITION_SUFFIX = re.compile("[kcmuµμn]?m|ft|in|px|deg|pos|position|coord|coordinate")
_RUN = re.compile(
    "(run|trial|experiment|member|reali[sz]ation|rep|repeat|repetition|replicate|trajectory"
    "|ensemble|ens|seed)s?"
)
_SENSOR = re.compile("(sensor|probe|station|channel|thermocouple|gauge|site|device|logger|node)s?")
_SERIAL = re.compile("id|no|nr|num|number|name|label|code")
_DECORATED_LETTER = re.compile(
    r"(?:(?:grid|coords?)[-_ ]?)?([txyz])"
    r"(?:\1+|s|c|[-_ ]?(?:grid|mesh|vec|vector|vals?|values|axis|span|list|arr|array|data|star"
    r"|pts|points|coords?|coordinates?))?"
)
_ANONYMOUS = re.compile(r"(?:phony_)?dim_\d+|arr_\d+|__xarray_dataarray_variable__|X_Value|")


def words(name: str) -> list[str]:
    """`sampleTime_ms` gives sample, time and ms."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+", name)]


def natural_key(name: str) -> list[str | float]:
    """Sorts `step2` before `step10`, and `t0.25` before `t0.5`."""
    parts = re.split(r"(\d+(?:\.\d+)?)", name)
    return [float(part) if index % 2 else part for index, part in enumerate(parts)]


def leaf(path: str) -> str:
    """An array's own name, without the groups or structs around it."""
    return path.rpartition("/")[2]


def is_anonymous(name: str) -> bool:
    """Whether a program made the name up for lack of one."""
    return bool(_ANONYMOUS.fullmatch(name))


def axis_name(name: str) -> str:
    """The axis that a bare coordinate array stands for: `tt`, `tspan` and `t_grid` give `t`."""
    match = _DECORATED_LETTER.fullmatch(name.lower())
    return match[1] if match and len(name) > 1 else name


@lru_cache(maxsize=256)
def time_rank(name: str) -> int:
    """How surely the name means time, from 0 (not at all) up. `T` may be a temperature."""
    parts = words(name)
    signs = (
        any(_COUNTER.fullmatch(part) for part in parts),
        parts[:1] == ["t"] or any(_TIME.fullmatch(part) for part in parts),
        axis_name(name).lower() == "t",
        bool(_TIME.fullmatch(name.lower())),
        name.lower() == "time",
        name == "t",
    )
    return max((rank for rank, holds in enumerate(signs, start=1) if holds), default=0)


def is_clock(name: str) -> bool:
    """Whether the name can mean nothing but time. `T` and `tau` may be fields."""
    return time_rank(name) > 3 and name.lower() != "tau"


def is_space(name: str) -> bool:
    return not time_rank(name) and any(_SPACE.fullmatch(word) for word in words(axis_name(name)))


def is_surely_space(name: str) -> bool:
    """`x`, `depth` and `x_mm` are; `height` and `vel_x` may be fields."""
    first, *rest = words(axis_name(name)) or [""]
    plain = _SPACE.fullmatch(first) and not _DOUBTFUL_SPACE.fullmatch(first)
    return bool(plain) and all(_POSITION_SUFFIX.fullmatch(w) or w in SPACE_LETTERS for w in rest)


def is_sensor(name: str) -> bool:
    """Whether a column of this name says which instrument took a sample."""
    parts = words(name)
    return bool(parts) and all(_SENSOR.fullmatch(p) or _SERIAL.fullmatch(p) for p in parts)


def is_axis(name: str) -> bool:
    return bool(time_rank(name)) or is_space(name)


def is_run(name: str) -> bool:
    """Whether an axis of this name counts repetitions of the experiment."""
    return any(_RUN.fullmatch(word) for word in words(name))


def split_units(label: str) -> tuple[str, dict[str, str]]:
    """`x (mm)` or `x [mm]` as a name and its attributes. In `u(x,t)` the brackets hold no units."""
    match = re.fullmatch(r"(.*?)\s*(?:[(（](.*)[)）]|\[(.*)\])", label.strip())
    if not match:
        return label.strip(), {}
    units = (match[2] or match[3] or "").strip()
    are_arguments = re.fullmatch(r"([txyz]\s*,?\s*)*", units)
    return match[1], {} if are_arguments else {"units": units}


def choose(wanted: Iterable[str], present: Collection[str], option: str = "var") -> list[str]:
    """The entries of `present` that an option asks for, by full path or by their own name."""
    chosen = []
    for name in [wanted] if isinstance(wanted, str) else wanted:
        own = leaf(split_units(name)[0])
        matches = (
            [key for key in present if key == name.lstrip("/")]
            or [key for key in present if key.endswith(f"/{name}")]
            or [key for key in present if key == own]
        )
        if not matches:
            raise InputError(
                f"There is no variable {name!r}: choose with `{option}` from {listed(present)}."
            )
        if len(matches) > 1:
            raise InputError(
                f"Several arrays are named {name!r}: choose with `{option}` from {listed(matches)}."
            )
        chosen.append(matches[0])
    return list(dict.fromkeys(chosen))
