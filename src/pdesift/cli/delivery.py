"""What becomes of a result: the options that check, export and print it."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pdesift.cli.outputs import check_outputs, write_all
from pdesift.cli.spelling import as_flags
from pdesift.report.printable import printable

if TYPE_CHECKING:
    from pdesift.api.discovery import Discovery

# The method of the result that writes each kind of file.
EXPORTS = {".json": "to_json", ".tex": "to_latex", ".nc": "to_netcdf", ".html": "report"}


def add_output(parser: argparse.ArgumentParser) -> None:
    output = parser.add_argument_group("output")
    output.add_argument(
        "--check", action="store_true", help="integrate the equation and say how well it predicts"
    )
    output.add_argument(
        "--report",
        type=Path,
        metavar="FILE.html",
        help="write a page with figures; implies --check",
    )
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
    exports = {path: EXPORTS[path.suffix.lower()] for path in arguments.output}
    return exports | dict.fromkeys(reports, "report")


def deliver(result: "Discovery", arguments: argparse.Namespace, exports: dict[Path, str]) -> None:
    """Check, write and print the result as the options of `add_output` ask."""
    if arguments.check or "report" in exports.values():
        result.check()
    write_all({path: getattr(result, export) for path, export in exports.items()})
    if arguments.json or arguments.latex:
        print(result.to_json() if arguments.json else result.to_latex())
    else:
        print(replace(result, notes=[as_flags(note) for note in result.notes]))
    for path in exports:
        print(f"Wrote {printable(path)}", file=sys.stderr)
