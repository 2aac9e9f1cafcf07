"""The `taskgeom` command."""

import argparse
import os
import sys
from pathlib import Path

from taskgeom.errors import InputError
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


def print_behaviour(folder: Path) -> None:
    """Print the scores of every participant with a valid record, and warn of the others."""
    import pandas as pd

    from taskgeom.twostage.files import find_records
    from taskgeom.twostage.measures import score_participants
    from taskgeom.twostage.records import read_record

    tables = []
    for record in find_records(folder):
        try:
            tables.append(read_record(record))
        except InputError as error:
            print(f"taskgeom: left out {error}", file=sys.stderr)
    if not tables:
        raise InputError(f"{folder} holds no valid record.")
    trials = pd.concat(tables)
    if simulated := trials.loc[trials["behaviour"] == "simulated", "subject"].unique().tolist():
        print(f"taskgeom: these participants are simulated: {' '.join(simulated)}", file=sys.stderr)
    scores = score_participants(trials)
    scores.to_csv(sys.stdout, sep="\t", index=False, na_rep="n/a", float_format="%.6f")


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
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="run the workflow: run [quick] [Snakemake's arguments]")
    behaviour = commands.add_parser("behaviour", help="score choices in the two-stage task, as TSV")
    behaviour.add_argument("source", type=Path, metavar="SOURCE", help="a folder of .mat records")
    try:
        print_behaviour(parser.parse_args(argv).source.expanduser())
        sys.stdout.flush()
    except InputError as error:
        print(f"taskgeom: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
