"""Fit the parameters of an equation that you know to a file's data.

A name in the equation that is no field, derivative, coordinate or function is a parameter.
"""

import argparse
from pathlib import Path

from pdesift.cli import options
from pdesift.cli.delivery import add_output, deliver, planned_exports


def start_value(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form D=0.1") from None


def interval(text: str) -> tuple[str, tuple[float | None, float | None]]:
    name, _, ends = text.partition("=")
    try:
        low, high = (float(end) if end.strip() else None for end in ends.split(":"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form D=0:1 or D=0:") from None
    return name.strip(), (low, high)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    model = parser.add_argument_group("equations and parameters (each option may be repeated)")
    model.add_argument(
        "--equation",
        action="append",
        required=True,
        metavar="TEXT",
        help="such as 'u_t = D*u_xx + r*u*(1 - u/K)'",
    )
    model.add_argument(
        "--start",
        type=start_value,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a first guess at a parameter; it is seldom needed",
    )
    model.add_argument(
        "--bounds",
        type=interval,
        action="append",
        default=[],
        metavar="NAME=LOW:HIGH",
        help="limits of a parameter; either may be left out",
    )
    parser.add_argument(
        "--estimator", choices=["weak_form", "joint_fit"], help="default: the sampling decides"
    )
    options.add_reading(parser)
    add_output(parser)


def run(arguments: argparse.Namespace) -> None:
    exports = planned_exports(arguments, arguments.files)

    from pdesift.api.fitting import fit

    result = fit(
        arguments.files,
        arguments.equation,
        start=dict(arguments.start),
        bounds=dict(arguments.bounds),
        estimator=arguments.estimator,
        **options.reading(arguments),
    )
    deliver(result, arguments, exports)
