"""The authors' MATLAB records, to and from a table with a row per trial.

The table has ``session block goal_type uncertainty goal a1 s2 a2 s3 reward timeout1 timeout2``,
and ``onset_EVENT`` in seconds from the session's start for each of `task.EVENTS`.
"""

from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat, savemat

from taskgeom.errors import InputError
from taskgeom.twostage.checks import decode_choices
from taskgeom.twostage.files import RecordFile
from taskgeom.twostage.task import CONDITIONS, EVENTS, START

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
ONSETS = [f"onset_{event}" for event in EVENTS]
TIMEOUTS = {"timeout1": EVENTS.index("a1"), "timeout2": EVENTS.index("a2")}
LAYOUT = [
    *("session", "block", "goal_type", "uncertainty", "goal", "a1", "s2", "a2", "s3", "reward"),
    *TIMEOUTS,
    *ONSETS,
]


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
    # From memory, so that no message of SciPy's can hold the file's name.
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
        "docs/study2.md describes a record."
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

    if log.shape != (N_ROWS, len(EVENTS) * len(trials)):
        raise fault(f"{EVENT_LOG} is {log.shape}, not {(N_ROWS, len(EVENTS) * len(trials))}")
    in_order = np.isfinite(log[TIME_ROW]) & (log[TIME_ROW] >= np.append(0, log[TIME_ROW, :-1]))
    require(in_order.reshape(len(trials), -1).all(axis=1), "an onset is missing or out of order")
    for column, event in TIMEOUTS.items():
        trials[column] = log[CODE_ROW, event :: len(EVENTS)] == TIMEOUT_CODE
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
        log = np.full((N_ROWS, len(EVENTS) * len(session)), np.nan)
        log[TIME_ROW] = session[ONSETS].to_numpy().ravel()
        for column, event in TIMEOUTS.items():
            log[CODE_ROW, event :: len(EVENTS)] = np.where(session[column], TIMEOUT_CODE, np.nan)
        cells[CHOICES][0, number], cells[EVENT_LOG][0, number] = choices, log
    savemat(path, {**cells, SIMULATED: 1})
