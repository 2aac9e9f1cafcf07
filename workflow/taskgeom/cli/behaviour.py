"""Score choices in the two-stage task, as TSV."""

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from taskgeom.cli.options import path

if TYPE_CHECKING:
    import pandas as pd


def describe(parser: ArgumentParser) -> None:
    """Add the arguments."""
    text = "A folder of .mat records, or a CSV or TSV table of trials."
    parser.add_argument("source", type=path, metavar="SOURCE", help=text)


def run(options: Namespace) -> None:
    """Print the scores of every participant with valid trials, and warn of the others."""
    from taskgeom.pfc.behaviour.cohort import valid_trials
    from taskgeom.pfc.behaviour.scores import score_participants

    show(score_participants(valid_trials(options.source)))


def show(table: "pd.DataFrame") -> None:
    """Print a table as TSV."""
    table.to_csv(sys.stdout, sep="\t", index=False, na_rep="n/a", float_format="%.6f")
