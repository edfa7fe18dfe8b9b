"""Find the equation behind a file's data.

Reads netCDF, HDF5, MATLAB, npz, npy, CSV, TSV and xlsx. Several files are several runs of one
system.
"""

import argparse
from pathlib import Path

from pdesift.cli import options
from pdesift.cli.delivery import add_output, deliver, planned_exports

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


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    options.add_method(parser)
    options.add_reading(parser)

    search = parser.add_argument_group(
        "equations and terms",
        "A list of terms has commas between them. 'v_t: u*v, v_xx' holds for that equation only.",
    )
    search.add_argument(
        "--lhs", metavar="u_tt", help="find this one equation; other fields are then given inputs"
    )
    search.add_argument(
        "--vary",
        metavar="x|x,t|u",
        help="let the coefficients vary with one or two axes, or a field",
    )
    search.add_argument("--degree", type=int, metavar="N", help="the highest power (default: 3)")
    search.add_argument(
        "--order", type=int, metavar="N", help="the highest derivative (default: 4)"
    )
    for name, about in TERM_LISTS.items():
        search.add_argument(
            f"--{name}", type=term_list, action="extend", metavar="LIST", help=about
        )
    add_output(parser)


def run(arguments: argparse.Namespace) -> None:
    exports = planned_exports(arguments, arguments.files)

    from pdesift.api.discovery import discover

    result = discover(
        arguments.files,
        **options.given(arguments, "method", "lhs", "vary", "degree", "order", *TERM_LISTS),
        **options.reading(arguments),
        settings=options.nested(arguments.set),
    )
    deliver(result, arguments, exports)
