"""Options that several subcommands share."""

import argparse
import json
import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pdesift.core.errors import InputError
from pdesift.methods import METHODS

AXES = ("x", "y", "z", "t")


def comma_list(text: str) -> list[str]:
    items = [item.strip() for item in text.split(",")]
    if not all(items):
        raise argparse.ArgumentTypeError(f"{text!r} has an empty entry")
    return items


def step(text: str) -> float:
    """A positive number, or a quotient such as 0.1/99."""
    above, _, below = text.partition("/")
    try:
        value = float(above) / float(below or 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return value


def assignment(text: str) -> tuple[str, Any]:
    """`NAME=VALUE`. The value is read as JSON if it is JSON, and is text otherwise."""
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    python_words = {"True": "true", "False": "false", "None": "null"}
    try:
        return name, json.loads(python_words.get(value, value))
    except ValueError:
        return name, value


def stated_errors(text: str) -> tuple[str, Any]:
    """`0.1`, `0.1,0.2,0.1` or a name, after an optional `FIELD=`."""
    field, _, value = text.rpartition("=")
    try:
        numbers = [float(item) for item in value.split(",")]
    except ValueError:
        return field, value
    return field, numbers[0] if len(numbers) == 1 else numbers


def stage_setting(text: str) -> tuple[str, Any]:
    name, value = assignment(text)
    if "." not in name:
        raise argparse.ArgumentTypeError(
            f"{name!r} needs its stage in front: denoise, library or regress, then a dot"
        )
    return name, value


def nested(assignments: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """`a.b=1` as `{"a": {"b": 1}}`."""
    tree: dict[str, Any] = {}
    for name, value in assignments:
        *parents, leaf = name.split(".")
        branch = tree
        for parent in parents:
            if not isinstance(branch.get(parent), dict):
                branch[parent] = {}
            branch = branch[parent]
        branch[leaf] = value
    return tree


def add_method(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", choices=list(METHODS), help="default: sift")
    parser.add_argument(
        "--set",
        type=stage_setting,
        action="append",
        default=[],
        metavar="STAGE.NAME=VALUE",
        help="a setting of the stage denoise, library or regress, such as library.space=spectral",
    )


def add_result(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "result", type=Path, metavar="RESULT", help="the .json or .nc file from discover or fit"
    )


def axis_option(
    convert: Callable[[str], Any], form: str = "AXIS=VALUE"
) -> Callable[[str], tuple[str, Any]]:
    """The type of an option that is written `AXIS=VALUE`."""

    def parse(text: str) -> tuple[str, Any]:
        axis, _, value = text.partition("=")
        try:
            if axis and value:
                return axis, convert(value)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"cannot read {text!r} as {form}")

    return parse


def points(text: str) -> list[str] | str:
    """A list with commas, or the path of a file."""
    return comma_list(text) if "," in text and not Path(text).is_file() else text


# The options that address an axis: how each reads its value, and its help.
BY_AXIS: dict[str, tuple[Callable[[str], Any], str, str]] = {
    "coords": (points, "AXIS=LIST", "an axis's points, as x=5,10,20 or in a file, as x=depths.csv"),
    "origin": (str, "AXIS=START", "the number or the date at which an axis starts"),
    "select": (str, "AXIS=A..B", "use this range, as x=0..2 or t=2024-06-01.., or this one value"),
    "average": (int, "AXIS=N", "average blocks of N neighbouring points"),
}


def add_reading(parser: argparse.ArgumentParser) -> None:
    """A flag for each entry of `ReadOptions`."""
    group = parser.add_argument_group(
        "reading", "Options that address an axis may be repeated, once for each axis."
    )
    group.add_argument(
        "--var", type=comma_list, action="extend", metavar="NAME,...", help="the variables to use"
    )
    group.add_argument(
        "--dims", type=comma_list, metavar="x,t", help="an array's axes, or coordinate columns"
    )
    group.add_argument("--time", metavar="NAME", help="the axis that is time")
    group.add_argument(
        "--fields", type=comma_list, metavar="u,v", help="the name of the field in each file"
    )
    for axis in AXES:
        group.add_argument(f"--d{axis}", type=step, metavar="STEP", help=f"the spacing of {axis}")
    for name, (convert, metavar, about) in BY_AXIS.items():
        group.add_argument(
            f"--{name}", type=axis_option(convert), action="append", metavar=metavar, help=about
        )
    group.add_argument(
        "--missing",
        action="append",
        metavar="TEST",
        help="values that are no data, as 0, '<0' or 'flag>1'; may be repeated",
    )
    group.add_argument(
        "--errors",
        type=stated_errors,
        action="append",
        metavar="[FIELD=]SD",
        help="the measurements' standard deviation: a number, one per sensor, or a column's name",
    )
    group.add_argument(
        "--scalars",
        type=axis_option(lambda text: [float(item) for item in text.split(",")], "NAME=NUMBERS"),
        action="append",
        metavar="NAME=LIST",
        help="a number that describes a whole run, as nu=0.1; for several runs, nu=0.1,0.2",
    )
    group.add_argument(
        "--geometry",
        metavar="KIND",
        help="flat, cylindrical, spherical, or globe for latitude and longitude",
    )
    group.add_argument(
        "--radius", type=step, metavar="R", help="the globe's (default: the Earth's, in metres)"
    )


def reading(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options of `add_reading`, as keyword arguments of the API."""
    options = given(arguments, "var", "dims", "time", "fields", "missing", "geometry", "radius")
    if spacing := {axis: value for axis in AXES if (value := getattr(arguments, f"d{axis}"))}:
        options["spacing"] = spacing
    return options | keyed(arguments, *BY_AXIS, "errors", "scalars")


def keyed(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Repeated `KEY=VALUE` options, each as a dict, or as its one value that has no key."""
    options = {}
    for name, pairs in given(arguments, *names).items():
        entries = dict(pairs)
        if len(entries) < len(pairs) or ("" in entries and len(entries) > 1):
            raise InputError(f"--{name} is given twice for the same thing: keep one.")
        options[name] = entries.get("", entries)
    return options


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of the options that the user gave: the library holds the defaults."""
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
