"""Integrate a saved equation forward from a start, and write the fields.

START holds one frame, or a run, whose first frame is taken. Without --until or --times, the
prediction is for the times of that run.
"""

import argparse
from pathlib import Path
from typing import Any

from pdesift.cli import options
from pdesift.cli.outputs import check_outputs
from pdesift.cli.spelling import as_flags
from pdesift.core.errors import InputError
from pdesift.report.printable import printable


def condition(text: str) -> tuple[str, Any]:
    """`KIND` or `LOWER,UPPER`, after an optional `AXIS=`."""
    axis, _, kinds = text.rpartition("=")
    ends: list[float | str] = []
    for end in options.comma_list(kinds):
        try:
            ends.append(float(end))
        except ValueError:
            ends.append(end)
    return axis, ends[0] if len(ends) == 1 else ends


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_result(parser)
    parser.add_argument("files", nargs="+", type=Path, metavar="START")
    when = parser.add_mutually_exclusive_group()
    when.add_argument("--until", metavar="END", help="the last time: a number or a date")
    when.add_argument(
        "--times", type=options.comma_list, metavar="LIST", help="every time, as 0,0.5,2"
    )
    parser.add_argument(
        "--frames", type=int, metavar="N", help="the number of times up to --until (default: 101)"
    )
    parser.add_argument(
        "--boundary",
        type=condition,
        action="append",
        metavar="[AXIS=]KIND",
        help="periodic (default), fixed, no-flux, measured, or the number to hold the edge at; "
        "two, as 0,no-flux, are for the lower and the upper end",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("prediction.nc"),
        metavar="FILE",
        help=".nc, .csv or .tsv (default: prediction.nc)",
    )
    options.add_reading(parser)


def run(arguments: argparse.Namespace) -> None:
    from pdesift.api.loading import load
    from pdesift.reading.notes import notes_of
    from pdesift.report.data_files import SUFFIXES, write_data

    check_outputs([arguments.output], SUFFIXES, [arguments.result, *arguments.files])
    if arguments.frames is not None and arguments.until is None:
        raise InputError("--frames counts the times up to --until: give that too.")
    predicted = load(arguments.result).predict(
        arguments.files,
        arguments.until or arguments.times,
        **options.keyed(arguments, "boundary"),
        **options.given(arguments, "frames"),
        **options.reading(arguments),
    )
    write_data(predicted, arguments.output)
    sizes = ", ".join(f"{dim} ({size} points)" for dim, size in predicted.sizes.items())
    lines = [
        f"Integrated {predicted.attrs['equations']}",
        f"Boundaries of {predicted.attrs['boundary']}",
        *map(as_flags, notes_of(predicted)),
        f"Wrote {arguments.output}, with {', '.join(map(str, predicted))} on {sizes}",
    ]
    print("\n".join(map(printable, lines)))
