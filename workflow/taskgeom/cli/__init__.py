"""The `taskgeom` command."""

import argparse
import io
import os
import signal
import sys

from taskgeom import __version__
from taskgeom.cli.run import run_workflow
from taskgeom.errors import OUT_OF_MEMORY, InputError
from taskgeom.logs import messages_to


def main(argv: list[str] | None = None) -> int:
    """Run a subcommand. Bad input gives one message and the exit status 2."""
    argv = sys.argv[1:] if argv is None else argv
    if argv[:1] == ["run"]:
        run_workflow(argv[1:])
    # An orderly exit removes half-written files.
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        _run_command(argv)
    except InputError as error:
        return _stop(error)
    except MemoryError:
        return _stop(OUT_OF_MEMORY)
    except KeyboardInterrupt:
        return _stop("Interrupted.", 128 + signal.SIGINT)
    except OSError as error:
        if error.filename:
            return _stop(f"{error.filename}: {error.strerror}.")
        # Otherwise Python would write again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as head has seen enough
            return _stop(f"The output cannot be written: {error.strerror or error}.")
    finally:
        signal.signal(signal.SIGTERM, previous)
    return 0


def _stop(message: object, status: int = 2) -> int:
    print(f"taskgeom: {message}", file=sys.stderr)
    return status


def make_parser() -> argparse.ArgumentParser:
    """Describe all commands. The manual's page of commands is made from this too."""
    # Only here, since they take a second to import.
    from taskgeom.cli import behaviour, fit, geometry, maps, patterns, spikes

    parser = argparse.ArgumentParser(
        prog="taskgeom", description="Task geometry in networks and brains."
    )
    parser.add_argument("--version", action="version", version=f"taskgeom {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser(
        "run", help="Run the workflow. It takes quick, and then Snakemake's arguments."
    )
    for command in (geometry, patterns, spikes, maps, behaviour, fit):
        name, text = command.__name__.rpartition(".")[2], command.__doc__
        subparser = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        command.describe(subparser)
        subparser.set_defaults(run=command.run)
    return parser


def _run_command(argv: list[str]) -> None:
    options = make_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a table is the same in every locale
    with messages_to(sys.stderr):
        options.run(options)
    sys.stdout.flush()
