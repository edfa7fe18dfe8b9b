"""Find the equation behind a file's data.

Reads netCDF, HDF5, MATLAB, npz, npy, CSV, TSV and xlsx. Several files are several runs of one
system.
"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdesift.cli import options
from pdesift.cli.outputs import check_outputs, write_all
from pdesift.methods import METHODS
from pdesift.showing.printable import printable

if TYPE_CHECKING:
    from pdesift.discovery import Discovery

# The method of the result that writes each kind of file.
EXPORTS = {".json": "to_json", ".tex": "to_latex", ".nc": "to_netcdf", ".html": "report"}
TERM_LISTS = {
    "terms": "use these terms instead of the default ones",
    "extra": "offer these terms too, such as 'sin(u),x**2*u'",
    "include": "force these terms into the equation",
    "exclude": "leave these terms out",
}


def term_list(text: str) -> list[str]:
    """Terms between commas. A left-hand side and a colon before the first hold for them all."""
    scope, colon, terms = text.rpartition(":") if text.count(":") == 1 else ("", "", text)
    if "," in scope:
        raise argparse.ArgumentTypeError("put the left-hand side first, as in 'v_t: u*v, v_xx'")
    return [scope + colon + term for term in options.comma_list(terms)]


def stage_setting(text: str) -> tuple[str, Any]:
    name, value = options.assignment(text)
    if "." not in name:
        raise argparse.ArgumentTypeError(
            f"{name!r} needs its stage in front: denoise, library or regress, then a dot"
        )
    return name, value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--method", choices=list(METHODS), help="default: sift")
    parser.add_argument(
        "--set",
        type=stage_setting,
        action="append",
        default=[],
        metavar="STAGE.NAME=VALUE",
        help="a setting of the stage denoise, library or regress, such as library.space=spectral",
    )
    options.add_reading(parser)

    search = parser.add_argument_group(
        "equations and terms",
        "A list of terms has commas between them. 'v_t: u*v, v_xx' holds for that equation only.",
    )
    search.add_argument(
        "--lhs", metavar="u_tt", help="find this one equation; other fields are then given inputs"
    )
    search.add_argument("--vary", metavar="t|x", help="let the coefficients vary along this axis")
    search.add_argument("--degree", type=int, metavar="N", help="the highest power (default: 3)")
    search.add_argument(
        "--order", type=int, metavar="N", help="the highest derivative (default: 4)"
    )
    for name, about in TERM_LISTS.items():
        search.add_argument(
            f"--{name}", type=term_list, action="extend", metavar="LIST", help=about
        )
    add_output(parser)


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
    print(result.to_json() if arguments.json else result.to_latex() if arguments.latex else result)
    for path in exports:
        print(f"Wrote {printable(path)}", file=sys.stderr)


def run(arguments: argparse.Namespace) -> None:
    exports = planned_exports(arguments, arguments.files)

    from pdesift.discovery import discover

    result = discover(
        arguments.files,
        **options.given(arguments, "method", "lhs", "vary", "degree", "order", *TERM_LISTS),
        **options.reading(arguments),
        settings=options.nested(arguments.set),
    )
    deliver(result, arguments, exports)
