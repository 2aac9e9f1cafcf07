"""Score choices in the two-stage task, as TSV."""

import logging
import sys
from argparse import ArgumentParser, Namespace

from taskgeom.cli.options import path
from taskgeom.errors import InputError

log = logging.getLogger(__name__)


def describe(parser: ArgumentParser) -> None:
    """Add the arguments."""
    text = "a folder of .mat records, or a CSV or TSV table of trials"
    parser.add_argument("source", type=path, metavar="SOURCE", help=text)


def run(options: Namespace) -> None:
    """Print the scores of every participant with valid trials, and warn of the others."""
    import pandas as pd

    from taskgeom.pfc.behaviour import score_participants
    from taskgeom.pfc.cohort import list_participants

    tables = []
    for participant in list_participants(options.source):
        try:
            tables.append(participant.read())
        except InputError as error:
            log.warning("left out %s", error)
    if not tables:
        raise InputError(f"{options.source} holds no valid record.")
    trials = pd.concat(tables)
    if simulated := trials.loc[trials["behaviour"] == "simulated", "subject"].unique().tolist():
        log.warning("these participants are simulated: %s", " ".join(simulated))
    scores = score_participants(trials)
    scores.to_csv(sys.stdout, sep="\t", index=False, na_rep="n/a", float_format="%.6f")
