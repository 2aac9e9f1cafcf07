"""Choices from the authors' MATLAB records or a user's table, as a table with a row per trial.

The table has ``session block goal_type uncertainty goal a1 s2 a2 s3 reward timeout1 timeout2``,
and ``onset_EVENT`` in seconds from the session's start for each of `task.LOGGED`.
"""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat, savemat

from taskgeom.errors import InputError
from taskgeom.io.tables import as_numbers, column, find_column, read_user_table
from taskgeom.pfc.sources import RecordFile
from taskgeom.pfc.task import ANY_COIN, COINS, CONDITIONS, LOGGED, START, SUCCESSORS

CHOICES, EVENT_LOG = "HIST_behavior_info", "HIST_event_info"
SIMULATED = "taskgeom_simulated"  # marks a file, wherever it is copied to
# Where things are in a session's two matrices, from 0.
N_COLUMNS, N_ROWS = 18, 8
COLUMNS = {
    "block": 0,
    "condition": 2,
    "s1": 3,
    "s2": 4,
    "s3": 5,
    "a1": 6,
    "a2": 7,
    "reward": 15,
    "goal": 17,
}
TIME_ROW, CODE_ROW, TIMEOUT_CODE = 3, 6, -99
BLOCK_END_CODE = 123123  # some records log the end of each block, which is no event of a trial
ONSETS = [f"onset_{event}" for event in LOGGED]
TIMEOUTS = {"timeout1": LOGGED.index("a1"), "timeout2": LOGGED.index("a2")}
LAYOUT = [
    *("session", "block", "goal_type", "uncertainty", "goal", "a1", "s2", "a2", "s3", "reward"),
    *TIMEOUTS,
    *ONSETS,
]

CODES = ("goal", "a1", "s2", "a2", "s3")
WORDS = {"left": "1", "right": "2", "any": str(ANY_COIN), "true": "1", "false": "0"}

Require = Callable[[Any, str], None]  # which trials are valid, and what is wrong with the others


def read_record(record: RecordFile) -> pd.DataFrame:
    """Read and check one file. Adds ``subject``, and ``behaviour``: real or simulated."""
    try:
        contents = _load(record.path)
        sessions = zip(_sessions(contents, CHOICES), _sessions(contents, EVENT_LOG), strict=True)
        tables = [_read_session(number, *pair) for number, pair in enumerate(sessions, start=1)]
    except InputError as error:
        raise InputError(f"sub-{record.subject} in {record.path.parent}: {error}") from None
    trials = pd.concat(tables, ignore_index=True)
    trials.insert(0, "subject", record.subject)
    return trials.assign(behaviour="simulated" if SIMULATED in contents else "real")


def _load(path: Path) -> dict[str, Any]:
    # SciPy gets the bytes and not the path, so its messages cannot show a participant's name.
    data = BytesIO(path.read_bytes())
    try:
        contents: dict[str, Any] = loadmat(data, variable_names=[CHOICES, EVENT_LOG, SIMULATED])
    except NotImplementedError:
        raise InputError("the file is in MAT version 7.3. Save it again with save -v7.") from None
    except Exception as error:  # a damaged file can fail anywhere in the parser
        raise InputError(f"the file is damaged or no MAT file ({error}). Copy it again.") from None
    counts = [len(_sessions(contents, name)) for name in (CHOICES, EVENT_LOG)]
    if counts[0] != counts[1]:
        raise InputError(
            f"{CHOICES} has {counts[0]} sessions and {EVENT_LOG} {counts[1]}. Restore the file."
        )
    return contents


def _sessions(contents: dict[str, Any], name: str) -> list[Any]:
    """Return a cell array's matrices, without the empty cells of sessions that never ran."""
    cells = contents.get(name)
    if isinstance(cells, np.ndarray) and cells.dtype == object:
        matrices = [np.asarray(matrix) for matrix in cells.ravel() if np.size(matrix)]
        if matrices and all(m.ndim == 2 and m.dtype.kind in "iuf" for m in matrices):
            return [matrix.astype(np.float64) for matrix in matrices]
    raise InputError(
        f"the file has no cell array {name} with a matrix per session. "
        "docs/reference/files.md describes a record."
    )


def _read_session(session: int, choices: Any, log: Any) -> pd.DataFrame:
    def fault(cause: str) -> InputError:
        return InputError(f"session {session}: {cause}. Correct the record, or move it away.")

    def require(valid: Any, otherwise: str) -> None:
        if not np.all(valid):
            bad = np.flatnonzero(~np.asarray(valid))
            raise fault(
                f"{otherwise} in {len(bad)} of {len(choices)} trials, from trial {bad[0] + 1}"
            )

    if choices.shape[1] != N_COLUMNS:
        raise fault(f"{CHOICES} has {choices.shape[1]} columns, not {N_COLUMNS}")
    values = choices[:, list(COLUMNS.values())]
    require(((values == values.round()) & (np.abs(values) < 1e6)).all(axis=1), "a code is missing")
    trials = decode_choices(pd.DataFrame(values.astype(np.int64), columns=list(COLUMNS)), require)

    if len(log) == N_ROWS:
        log = log[:, log[CODE_ROW] != BLOCK_END_CODE]
    if log.shape != (N_ROWS, len(LOGGED) * len(trials)):
        raise fault(f"{EVENT_LOG} is {log.shape}, not {(N_ROWS, len(LOGGED) * len(trials))}")
    in_order = np.isfinite(log[TIME_ROW]) & (log[TIME_ROW] >= np.append(0, log[TIME_ROW, :-1]))
    require(in_order.reshape(len(trials), -1).all(axis=1), "an onset is missing or out of order")
    for name, event in TIMEOUTS.items():
        trials[name] = log[CODE_ROW, event :: len(LOGGED)] == TIMEOUT_CODE
    trials[ONSETS] = log[TIME_ROW].reshape(len(trials), -1)
    return trials.assign(session=session)[LAYOUT]


def write_simulated_record(trials: pd.DataFrame, path: Path) -> None:
    """Write a table of trials in the authors' layout. Entries that are never read stay NaN."""
    codes = {names: code for code, names in CONDITIONS.items()}
    conditions = [
        codes[pair] for pair in zip(trials["goal_type"], trials["uncertainty"], strict=True)
    ]
    coded = trials.assign(condition=conditions, s1=START, a1=trials["a1"] + 1, a2=trials["a2"] + 1)
    cells = {
        name: np.empty((1, trials["session"].nunique()), object) for name in (CHOICES, EVENT_LOG)
    }
    for number, (_, session) in enumerate(coded.groupby("session")):
        choices = np.full((len(session), N_COLUMNS), np.nan)
        choices[:, list(COLUMNS.values())] = session[list(COLUMNS)]
        log = np.full((N_ROWS, len(LOGGED) * len(session)), np.nan)
        log[TIME_ROW] = session[ONSETS].to_numpy().ravel()
        for name, event in TIMEOUTS.items():
            log[CODE_ROW, event :: len(LOGGED)] = np.where(session[name], TIMEOUT_CODE, np.nan)
        cells[CHOICES][0, number], cells[EVENT_LOG][0, number] = choices, log
    savemat(path, {**cells, SIMULATED: 1})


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
    for name, values in coded.items():
        whole = (values == values.round()) & (values.abs() < 1e9)
        require(whole, f"{name} is missing or no whole number")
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


def decode_choices(coded: pd.DataFrame, require: Require) -> pd.DataFrame:
    """Check ``condition goal s1 a1 s2 a2 s3`` in the authors' codes, and turn them into ours."""
    trials = coded.assign(a1=coded["a1"] - 1, a2=coded["a2"] - 1)
    require(trials[["a1", "a2"]].isin([0, 1]).all(axis=1), "an action is not 1 or 2")
    require(trials["condition"].isin(CONDITIONS), "the condition is not 1-4")
    require(trials["s1"] == START, "the first state is not 1")
    for state, action, reached in (("s1", "a1", "s2"), ("s2", "a2", "s3")):
        possible = SUCCESSORS[trials[state], trials[action]] == trials[[reached]].to_numpy()
        require(possible.any(axis=1), "a transition is impossible in this task")
    trials[["goal_type", "uncertainty"]] = [CONDITIONS[code] for code in trials["condition"]]
    specific, goal = trials["goal_type"] == "specific", trials["goal"]
    require(
        goal.isin(COINS).where(specific, goal == ANY_COIN), "the goal contradicts the condition"
    )
    return trials
