"""Whose BOLD enters the analyses. The files of an excluded participant are empty."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from taskgeom.errors import InputError
from taskgeom.io.results import read_table, require_one_source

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


def read_included(files: Iterable[str]) -> pd.DataFrame:
    """Stack the tables of the included participants, which must be all real or all simulated."""
    tables = {file: read_table(file) for file in of_included(files)}
    require_one_source(tables)
    return pd.concat(tables.values(), ignore_index=True)
