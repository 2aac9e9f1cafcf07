"""A user's table of trials, into the layout of `records`."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from taskgeom.errors import InputError
from taskgeom.inputs.tables import as_numbers, column, find_column, read_user_table
from taskgeom.twostage.checks import decode_choices
from taskgeom.twostage.records import LAYOUT, ONSETS, TIMEOUTS
from taskgeom.twostage.task import ANY_COIN, CONDITIONS, START

CODES = ("goal", "a1", "s2", "a2", "s3")
WORDS = {"left": "1", "right": "2", "any": str(ANY_COIN), "true": "1", "false": "0"}


def split_table(path: Path) -> dict[str, pd.DataFrame]:
    """Return each participant's rows, still as text, by numbers like ``02``."""
    table = read_user_table(path, ["subject", *CODES])
    for name in (*CODES, "uncertainty" if find_column(table, "uncertainty") else "condition"):
        column(table, name, path)
    key = "participant_id" if find_column(table, "participant_id") else "subject"
    labels = column(table, key, path).str.replace(r"\.0$", "", regex=True)
    digits = labels.str.extract(r"^[A-Za-z]{0,7}[-_ ]?(\d{1,9})$")[0]
    # The message leaves the label out, since it may be a name.
    if digits.isna().any():
        raise InputError(
            f"{path}, line {digits.isna().idxmax()}: the subject is not a number. Write it like "
            "2, 02 or sub-02."
        )
    subjects = digits.astype(int)
    if (clash := labels.str.rstrip("0123456789").groupby(subjects).nunique() > 1).any():
        raise InputError(f"{path}: two subjects have the number {clash.idxmax()}. Renumber one.")
    if table.empty:
        raise InputError(f"{path} has a header and no trials. Save it again.")
    return {f"{number:02d}": rows for number, rows in table.groupby(subjects)}


def read_trials(rows: pd.DataFrame, subject: str, path: Path) -> pd.DataFrame:
    """Check one participant's rows, and put them in order of session and trial."""

    def require(valid: Any, otherwise: str) -> None:
        if not np.all(valid):
            bad = rows.index[~np.asarray(valid)]
            raise InputError(
                f"sub-{subject} in {path}: {otherwise} in {len(bad)} of {len(rows)} trials, from "
                f"line {bad[0]}. Correct the rows, or remove the participant."
            )

    def read(name: str, default: Any = None) -> pd.Series:
        if default is not None and not find_column(rows, name):
            return pd.Series(default, rows.index)
        texts = column(rows, name, path).str.lower().str.removeprefix("ses-").replace(WORDS)
        require(as_numbers(texts).notna() | texts.isna(), f"{name} is not a number")
        return as_numbers(texts)

    coded = pd.DataFrame({name: read(name) for name in CODES})
    coded = coded.assign(s1=read("s1", START), session=read("session", 1))
    if find_column(rows, "uncertainty"):
        level = column(rows, "uncertainty", path).str.lower()
        require(level.isin(["low", "high"]), "the uncertainty is not low or high")
        codes = {names: code for code, names in CONDITIONS.items()}
        kinds = np.where(coded["goal"] == ANY_COIN, "nonspecific", "specific").tolist()
        coded["condition"] = [codes[pair] for pair in zip(kinds, level, strict=True)]
        if find_column(rows, "condition"):
            given = as_numbers(column(rows, "condition", path))
            require(given.isna() | (given == coded["condition"]), "the condition is contradicted")
    else:
        coded["condition"] = read("condition")
    for name, own in coded.items():
        require((own == own.round()) & (own.abs() < 1e9), f"{name} is missing or no whole number")
    trials = decode_choices(coded.astype(np.int64), require).assign(
        trial=read("trial", range(len(rows))),
        **{name: read(name, np.nan) for name in ("block", "reward", *ONSETS)},
        **{name: read(name, 0) > 0 for name in TIMEOUTS},
    )
    require(trials["trial"].notna(), "the trial has no number")
    require(~trials.duplicated(["session", "trial"]), "a session's trial number repeats")
    trials["session"] = trials["session"].rank(method="dense").astype(np.int64)
    marks = column(rows, "behaviour", path) if find_column(rows, "behaviour") else pd.Series()
    behaviour = "simulated" if (marks == "simulated").any() else "real"
    trials = trials.sort_values(["session", "trial"], ignore_index=True)[LAYOUT]
    trials.insert(0, "subject", subject)
    return trials.assign(behaviour=behaviour)
