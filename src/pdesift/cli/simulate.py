"""Write example data from a known equation.

Sizes of outliers and noise are in standard deviations of the field.
"""

import argparse
from pathlib import Path

from pdesift.cli import options
from pdesift.cli.outputs import check_outputs
from pdesift.report.printable import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="such as burgers, kdv, nls or ks")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help=".nc, .csv or .tsv (default: MODEL.nc)"
    )
    parser.add_argument("--outliers", type=float, metavar="SIZE", help="add outliers of this size")
    parser.add_argument("--share", type=float, help="the share of cells they hit (default: 0.1)")
    parser.add_argument("--pattern", help="how they lie: cells (default), patches or lines")
    parser.add_argument("--noise", type=float, metavar="SIZE", help="add Gaussian noise")
    parser.add_argument("--missing", type=float, metavar="SHARE", help="blank this share of cells")
    parser.add_argument("--seed", type=int, default=0, help="of the corruption (default: 0)")


def run(arguments: argparse.Namespace) -> None:
    from pdesift.dynamics.simulation.corruption import corrupt
    from pdesift.dynamics.simulation.simulate import simulate
    from pdesift.models.definition import load_model
    from pdesift.report.data_files import SUFFIXES, write_data
    from pdesift.report.notation import TEXT

    model = load_model(arguments.model)
    path = arguments.output or Path(f"{arguments.model}.nc")
    check_outputs([path], SUFFIXES, [])
    damage = options.given(arguments, "seed", "outliers", "share", "pattern", "noise", "missing")
    write_data(corrupt(simulate(arguments.model), **damage), path)
    print(f"Wrote {printable(path)}, a solution of")
    for equation in model.truth():
        print(f"  {TEXT.equation(equation)}")
