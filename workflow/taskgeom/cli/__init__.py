"""The `taskgeom` command."""

import argparse
import io
import os
import sys

from taskgeom import __version__
from taskgeom.cli import behaviour, fit, geometry, maps, patterns
from taskgeom.errors import OUT_OF_MEMORY, InputError
from taskgeom.logs import messages_to
from taskgeom.resources import ROOT


def snakemake_arguments(arguments: list[str]) -> list[str]:
    """Turn the arguments of `taskgeom run` into Snakemake's."""
    snakefile = ["--snakefile", str(ROOT / "workflow/Snakefile")]
    if arguments[:1] != ["quick"]:
        return [*snakefile, *arguments]
    arguments, preset = arguments[1:], str(ROOT / "config/quick.yaml")
    # Snakemake keeps only its last --configfile, so the preset has to join the user's too.
    for at in reversed(range(len(arguments))):
        flag, _, value = arguments[at].partition("=")
        if flag in ("--configfile", "--configfiles"):
            # Another flag ends the list of files, so that a target after it stays a target.
            arguments[at : at + 1] = [flag, preset, *([value, *snakefile] if value else [])]
    return ["--configfile", preset, *snakefile, *arguments]


def main(argv: list[str] | None = None) -> int:
    """Run a subcommand. Bad input gives one message and the exit status 2."""
    argv = sys.argv[1:] if argv is None else argv
    if argv[:1] == ["run"]:
        os.execv(
            sys.executable, [sys.executable, "-m", "snakemake", *snakemake_arguments(argv[1:])]
        )
    parser = argparse.ArgumentParser(
        prog="taskgeom", description="Task geometry in networks and brains."
    )
    parser.add_argument("--version", action="version", version=f"taskgeom {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="Run the workflow: run [quick] [Snakemake's arguments].")
    for command in (geometry, patterns, maps, behaviour, fit):
        name, text = command.__name__.rpartition(".")[2], command.__doc__
        own = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        command.describe(own)
        own.set_defaults(run=command.run)
    options = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a table is the same in every locale
    try:
        with messages_to(sys.stderr):
            options.run(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"taskgeom: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print(f"taskgeom: {OUT_OF_MEMORY}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
