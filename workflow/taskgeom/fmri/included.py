"""Participants whom the exclusion rules leave out. Their jobs run, and write empty files."""

from collections.abc import Iterable
from pathlib import Path

from taskgeom.errors import InputError
from taskgeom.tables import read_table

MIN_SCANNED = 3


def included(trials: str | Path, subjects: Iterable[str]) -> list[str]:
    """Keep the subjects that are in the workflow's table of trials."""
    present = set(read_table(trials)["subject"])
    return [subject for subject in subjects if subject in present]


def of_included(files: Iterable[str]) -> list[str]:
    """Keep, of a file per participant, those of the included."""
    kept = [file for file in files if Path(file).stat().st_size]
    if len(kept) < MIN_SCANNED:
        raise InputError(
            f"Of the participants whose BOLD is asked for, {len(kept)} pass the exclusion rules, "
            f"and the statistics need {MIN_SCANNED}. Raise fmri.participants."
        )
    return kept
