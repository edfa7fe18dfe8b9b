"""Options that several subcommands share."""

import argparse
import json
import math
from collections.abc import Iterable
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


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading (needed only where the file does not say)")
    group.add_argument(
        "--var", type=comma_list, action="extend", metavar="NAME,...", help="the variables to use"
    )
    group.add_argument(
        "--dims", type=comma_list, metavar="x,t", help="an array's axes, or coordinate columns"
    )
    group.add_argument("--time", metavar="NAME", help="the axis that is time")
    group.add_argument(
        "--errors",
        type=stated_errors,
        action="append",
        metavar="[FIELD=]SD",
        help="the measurements' standard deviation: a number, one per sensor, or a column's name",
    )
    for axis in AXES:
        group.add_argument(f"--d{axis}", type=step, metavar="STEP", help=f"the spacing of {axis}")


def reading(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options of `add_reading`, as keyword arguments of the API."""
    spacing = {axis: value for axis in AXES if (value := getattr(arguments, f"d{axis}"))}
    options = given(arguments, "var", "dims", "time") | ({"spacing": spacing} if spacing else {})
    if errors := dict(arguments.errors or ()):
        if len(errors) < len(arguments.errors) or ("" in errors and len(errors) > 1):
            raise InputError("Give --errors once for all fields, or once for each as FIELD=SD.")
        options["errors"] = errors.get("", errors)
    return options


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of the options that the user gave: the library holds the defaults."""
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
