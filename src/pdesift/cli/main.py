"""The `pdesift` command.

A subcommand is a module with `add_arguments(parser)` and `run(arguments)`; its docstring is its
help. It imports the library inside `run`, so that `--help` does not wait for NumPy.
"""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from pdesift.cli.spelling import as_flags
from pdesift.core.chunks import hide_dask
from pdesift.core.errors import InputError
from pdesift.core.interrupts import stop
from pdesift.report.printable import printable

COMMANDS = (
    "discover",
    "fit",
    "check",
    "predict",
    "repair",
    "density",
    "simulate",
)
REFUSED = 2
# What a shell reports for a process ended by SIGINT and by SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


class _Version(argparse.Action):
    """Looks the version up only when asked, since that takes longer than `--help` does."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"pdesift {version('pdesift')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pdesift", description=import_module("pdesift").__doc__)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"pdesift.cli.{name}")
        about = module.__doc__ or ""
        command = commands.add_parser(name, help=about.partition("\n")[0], description=about)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks should not cost the user the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = build_parser().parse_args(argv)
        arguments.command = ["pdesift", *(sys.argv[1:] if argv is None else argv)]
        if argv is None:
            _stop_on_signals()
            if not ("needs_dask" in arguments and arguments.needs_dask(arguments)):
                hide_dask()
            _spare_the_collector()
        arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more at exit, and would complain of the pipe then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except MemoryError:
        return _refuse("Out of memory: use a part of the data, or a lower --degree or --order.")
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    return 0


def _stop_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        # A shell starts its background jobs with SIGINT ignored.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)


def _spare_the_collector() -> None:
    """Keep it from walking the libraries' objects while they load and at exit: it finds nothing."""
    gc.disable()
    import_module("xarray")
    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)


def _refuse(message: str) -> int:
    print(f"pdesift: {printable(as_flags(message))}", file=sys.stderr)
    return REFUSED
