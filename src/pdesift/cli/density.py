"""Find the Fokker-Planck equation behind one time series.

The file holds a trajectory: one column of positions, or times and positions. The equation is that
of u, the density of the displacement x after a time t.
"""

import argparse
from pathlib import Path

from pdesift.cli import options
from pdesift.cli.delivery import add_output, deliver, planned_exports


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    options.add_method(parser)
    reading = parser.add_argument_group("reading (needed only where the file does not say)")
    reading.add_argument("--var", metavar="NAME", help="the column or variable of the positions")
    reading.add_argument("--time", metavar="NAME", help="that of the times")
    reading.add_argument("--dt", type=options.step, metavar="STEP", help="the time step")

    fit = parser.add_argument_group("histograms and terms")
    fit.add_argument(
        "--lags",
        type=int,
        nargs=2,
        metavar=("FIRST", "LAST"),
        help="in steps (default: 1 28 for sift, 3 7 for str)",
    )
    fit.add_argument("--bins", type=int, metavar="N", help="default: 200")
    fit.add_argument("--order", type=int, metavar="N", help="the highest derivative (default: 4)")
    fit.add_argument(
        "--degree", type=int, metavar="N", help="times powers of u up to this (default: 0)"
    )
    add_output(parser)


def run(arguments: argparse.Namespace) -> None:
    exports = planned_exports(arguments, [arguments.file])

    from pdesift.api.density import discover_density

    given = ("method", "var", "time", "dt", "lags", "bins", "order", "degree")
    result = discover_density(
        arguments.file, **options.given(arguments, *given), settings=options.nested(arguments.set)
    )
    deliver(result, arguments, exports)
