"""The participants of a folder of records or a table of trials, and who enters the analyses."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from taskgeom.errors import InputError
from taskgeom.pfc.behaviour.records import read_record, read_trials, split_table
from taskgeom.pfc.behaviour.scores import score_participants, under_specific_goals
from taskgeom.pfc.sources import find_records, is_table

log = logging.getLogger(__name__)

MIN_PARTICIPANTS = 3


class Participant(NamedTuple):
    """``read`` returns the trials, or raises an InputError that names the participant."""

    subject: str
    read: Callable[[], pd.DataFrame]
    published: bool = False
    in_cohort: bool = True


def list_participants(source: Path) -> list[Participant]:
    """List them by number."""
    if is_table(source):
        tables = split_table(source).items()
        return [Participant(s, partial(read_trials, rows, s, source)) for s, rows in tables]
    return [
        Participant(
            record.subject,
            partial(read_record, record),
            published=record.published,
            in_cohort=record.in_cohort,
        )
        for record in find_records(source)
    ]


def select_cohort(
    source: Path, max_same_choice: float, min_optimality: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Apply the paper's two exclusion rules to a folder of records or a table of trials.

    Returns a row per participant, with the reason for any exclusion, and the trials of those who
    stay. A bad record within the cohort is an error: leaving it out would change the results.
    """
    rows, kept = [], []
    for record in list_participants(source):
        row = {"subject": record.subject, "published": record.published, "included": False}
        if not record.in_cohort:
            rows.append({**row, "behaviour": "real", "reason": "outside the authors' cohort"})
            continue
        trials = record.read()
        same_choice = trials["a1"].value_counts(normalize=True).max()
        optimality = under_specific_goals(score_participants(trials))["optimality"].item()
        reason = ""
        if same_choice > max_same_choice:
            reason = "nearly always the same first choice"
        elif not optimality >= min_optimality:
            reason = "optimality too low under specific goals"
        else:
            kept.append(trials)
        row |= {"included": not reason, "behaviour": trials["behaviour"].iloc[0], "reason": reason}
        counts = {"sessions": trials["session"].nunique(), "trials": len(trials)}
        rows.append({**row, **counts, "same_choice": same_choice, "optimality": optimality})
    participants = pd.DataFrame(rows)
    if participants["behaviour"].nunique() > 1:
        raise InputError(f"{source} mixes real and simulated records. Keep them apart.")
    if len(kept) < MIN_PARTICIPANTS:
        raise InputError(
            f"{source}: {len(kept)} of {len(rows)} participants pass the exclusion rules, and the "
            f"statistics need {MIN_PARTICIPANTS}. `taskgeom behaviour` shows their scores."
        )
    return participants, pd.concat(kept, ignore_index=True)


def valid_trials(source: Path) -> pd.DataFrame:
    """Return the trials of every participant whose record is valid, and warn of the others."""
    tables = []
    for participant in list_participants(source):
        try:
            tables.append(participant.read())
        except InputError as error:
            log.warning("left out %s", error)
    if not tables:
        raise InputError(f"{source} holds no valid record.")
    trials = pd.concat(tables)
    if simulated := trials.loc[trials["behaviour"] == "simulated", "subject"].unique().tolist():
        log.warning("these participants are simulated: %s", " ".join(simulated))
    return trials
