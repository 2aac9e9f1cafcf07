"""The participants of a folder of records, or of a table of trials."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from taskgeom.twostage.files import find_records, is_table
from taskgeom.twostage.records import read_record
from taskgeom.twostage.table import read_trials, split_table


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
            record.subject, partial(read_record, record), record.published, record.in_cohort
        )
        for record in find_records(source)
    ]
