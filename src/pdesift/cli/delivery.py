"""What becomes of a result: the options that check, export and print it."""

import argparse
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pdesift.cli.outputs import check_folder, check_outputs
from pdesift.cli.spelling import as_flags
from pdesift.core.errors import InputError
from pdesift.report.printable import printable

if TYPE_CHECKING:
    from pdesift.api.discovery import Discovery

# The method of the result that writes each kind of file.
EXPORTS = {".json": "to_json", ".tex": "to_latex", ".nc": "to_netcdf", ".html": "report"}


def add_report(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--report", type=Path, metavar="FILE.html", help="check, and write a page with figures"
    )
    group.add_argument(
        "--figures", type=Path, metavar="FOLDER", help="check, and save each figure as a file"
    )
    group.add_argument("--figure-format", choices=["pdf", "svg", "png"], help="default: pdf")


def add_output(parser: argparse.ArgumentParser) -> None:
    output = parser.add_argument_group("output")
    output.add_argument(
        "--check", action="store_true", help="integrate the equation and say how well it predicts"
    )
    add_report(output)
    output.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help=f"write the result as {', '.join(EXPORTS)}; may be repeated",
    )
    printed = output.add_mutually_exclusive_group()
    printed.add_argument("--json", action="store_true", help="print JSON instead of the summary")
    printed.add_argument("--latex", action="store_true", help="print LaTeX instead of the summary")


def planned_exports(arguments: argparse.Namespace, inputs: list[Path]) -> dict[Path, str]:
    """The files that the options of `add_output` ask for, once it is sure they can be written."""
    reports = [arguments.report] if arguments.report else []
    check_outputs(reports, (".html", ".htm"), inputs)
    check_outputs(arguments.output, EXPORTS, inputs)
    if arguments.figures:
        check_folder(arguments.figures, f".{arguments.figure_format or 'pdf'}", inputs)
    elif arguments.figure_format:
        raise InputError("--figure-format is for the files of --figures: give that too.")
    exports = {path: EXPORTS[path.suffix.lower()] for path in arguments.output}
    return exports | dict.fromkeys(reports, "report")


def write_exports(
    result: "Discovery", arguments: argparse.Namespace, exports: dict[Path, str]
) -> list[str]:
    """Write the exports and the figures, all or none, and return what to call them."""
    from pdesift.core.storage import write_all

    if arguments.figures or "report" in exports.values():
        import shlex

        result.origin = replace(result.origin, command=shlex.join(arguments.command))
        result.check()
    writers: dict[Path, Callable[[Path], object]] = {
        path: getattr(result, export) for path, export in exports.items()
    }
    written = list(map(str, exports))
    if arguments.figures:
        figures = result._figure_writers(arguments.figures, arguments.figure_format or "pdf")
        writers |= figures
        written.append(f"{len(figures)} figures in {arguments.figures}")
    write_all(writers, arguments.figures)
    return written


def announce(written: Iterable[str]) -> None:
    for name in written:
        print(f"Wrote {printable(name)}", file=sys.stderr)


def deliver(result: "Discovery", arguments: argparse.Namespace, exports: dict[Path, str]) -> None:
    """Check, write and print the result as the options of `add_output` ask."""
    if arguments.check:
        result.check()
    written = write_exports(result, arguments, exports)
    if arguments.json or arguments.latex:
        print(result.to_json() if arguments.json else result.to_latex())
    else:
        print(replace(result, notes=[as_flags(note) for note in result.notes]))
    announce(written)
