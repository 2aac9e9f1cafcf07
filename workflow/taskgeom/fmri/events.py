"""Which volume stands for each event of a trial."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from taskgeom.errors import InputError
from taskgeom.tables import read_table

# The onset that each event takes, and from how many trials later. A choice is read at the fixation
# that follows it.
EVENTS = {
    "Fix1": ("onset_fix1", 0),
    "S1": ("onset_s1", 0),
    "A1": ("onset_fix2", 0),
    "S2": ("onset_s2", 0),
    "A2": ("onset_fix3", 0),
    "S3": ("onset_s3", 0),
    "fix'": ("onset_fix1", 1),
    "S1'": ("onset_s1", 1),
}
SUMMARY_EVENTS = ("S1", "A1", "S2", "A2", "S3", "fix'")
CHOICE_EVENTS = SUMMARY_EVENTS[:4]  # for the correlations with behaviour
NO_VOLUME = -1


def timed_trials(path: str, subject: str) -> pd.DataFrame:
    """Read a participant's rows of the workflow's trials, which BOLD needs the onsets of."""
    trials = read_table(path).query("subject == @subject")
    if trials.empty:
        raise InputError(f"sub-{subject} is not in {path}. pfc_participants.tsv says who is.")
    columns = list(dict.fromkeys(column for column, _ in EVENTS.values()))
    for session, own in trials.groupby("session"):
        if not (np.diff(own[columns].to_numpy().ravel(), prepend=0) >= 0).all():
            raise InputError(
                f"sub-{subject}, session {session}: BOLD needs {', '.join(columns)} for every "
                "trial, in order. Add them to the table, or build only pfc_fig1.pdf."
            )
    return trials


def event_volumes(
    trials: pd.DataFrame, lengths: Sequence[int], tr: float, lag: float
) -> pd.DataFrame:
    """Return, per trial and event, a row of the concatenated sessions, counted from 0.

    Within a session and from 1, that is ceil((onset + lag) / tr), clipped to the session. Times are
    in seconds, lengths in volumes. A session's last trial has NO_VOLUME for the next one's events.
    """
    session = trials["session"].to_numpy() - 1
    length, first = np.array(lengths)[session], np.cumsum([0, *lengths])[session]
    volumes = {}
    for event, (column, later) in EVENTS.items():
        onset = trials.groupby("session")[column].shift(-later)
        volume = first + np.clip(np.ceil((onset + lag) / tr), 1, length) - 1
        volumes[event] = volume.fillna(NO_VOLUME).astype(np.int64)
    return pd.DataFrame(volumes)
