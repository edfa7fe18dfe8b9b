"""Test a saved equation on other data.

The equation is integrated from the data's first frame, with the data's own edges, and compared
with the rest of it. Nothing is fitted again.
"""

import argparse
import json
from pathlib import Path

from pdesift.cli import options
from pdesift.cli.delivery import add_report, announce, planned_exports, write_exports
from pdesift.cli.spelling import as_flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_result(parser)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    options.add_reading(parser)
    output = parser.add_argument_group("output")
    add_report(output)
    output.add_argument("--json", action="store_true", help="print JSON instead of the summary")
    parser.set_defaults(output=[])


def run(arguments: argparse.Namespace) -> None:
    exports = planned_exports(arguments, [arguments.result, *arguments.files])

    from pdesift.api.loading import load
    from pdesift.reading.notes import notes_of
    from pdesift.report.summary import check_summary

    result = load(arguments.result).with_data(arguments.files, **options.reading(arguments))
    check = result.check()
    written = write_exports(result, arguments, exports)
    notes = dict.fromkeys(note for run in result.runs for note in notes_of(run))
    if arguments.json:
        print(json.dumps(check.to_dict(), indent=2, allow_nan=False))
    else:
        print(check_summary(result, result.runs, check.message, map(as_flags, notes)))
    announce(written)
