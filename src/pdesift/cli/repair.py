"""Refill a file's outliers and gaps, and write the cleaned data.

Only the corrupted cells change. Beside each variable u, the output has a mask u_repaired.
"""

import argparse
from pathlib import Path

from pdesift.cli import options
from pdesift.cli.outputs import check_outputs
from pdesift.cli.spelling import as_flags
from pdesift.report.printable import printable

# Even compressed, so small a file can be repaired at once.
SMALL_BYTES = 10_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="one, or the frames or fields of one run",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=".nc, .csv or .tsv (default: the input's name with _repaired.nc, in this folder)",
    )
    options.add_reading(parser)
    parser.set_defaults(needs_dask=_may_be_large)


def _may_be_large(arguments: argparse.Namespace) -> bool:
    return any(not path.is_file() or path.stat().st_size > SMALL_BYTES for path in arguments.files)


def run(arguments: argparse.Namespace) -> None:
    from pdesift.api.repairing.layouts import repair
    from pdesift.reading.notes import notes_of
    from pdesift.report.data_files import SUFFIXES, write_repaired
    from pdesift.report.summary import percent

    path = arguments.output or Path(f"{arguments.files[0].stem}_repaired.nc")
    check_outputs([path], SUFFIXES, arguments.files)
    cleaned, mask = repair(arguments.files, **options.reading(arguments))
    marks = {f"{name}_repaired": mask[name].assign_attrs(role="diagnostic") for name in mask}
    counts = write_repaired(cleaned.assign(marks), list(map(str, mask)), path)
    for note in notes_of(cleaned):
        print(printable(as_flags(note)))
    for name, (count, missing) in counts.items():
        size = mask[name].size
        line = f"{name}: repaired {count} of {size} cells ({percent(count / size)})"
        print(printable(line + (f"; {missing} stay missing" if missing else "")))
    print(f"Wrote {printable(path)}")
