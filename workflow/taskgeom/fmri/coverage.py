"""Whether a participant's BOLD fits their trials, and where the data has gaps."""

import numpy as np
import pandas as pd

from taskgeom.errors import InputError
from taskgeom.fmri.events import timed_trials
from taskgeom.fmri.samples import Scan
from taskgeom.fmri.series import RoiSeries
from taskgeom.twostage.task import COINS, LIKELY

# A scan may stop a trial or two early, or run on. Beyond these it is another scan, or another TR.
MAX_SECONDS_MISSING = 30
MAX_LENGTH_RATIO = 1.5


def load_scan(series: str, trials: str, subject: str, tr: float, lag: float) -> Scan:
    """Read a participant's series and their rows of a table of trials, and `check_fit`."""
    scan = Scan(RoiSeries.load(series), timed_trials(trials, subject), tr, lag)
    check_fit(scan)
    return scan


def check_fit(scan: Scan) -> None:
    """Refuse BOLD that cannot belong to the trials."""
    name, ends = f"sub-{scan.subject}", scan.trials.groupby("session")["onset_s3"].max()
    if not scan.series.simulated and scan.trials["behaviour"].iloc[0] == "simulated":
        raise InputError(f"{name} has real BOLD and simulated choices. Give the real records.")
    if len(ends) != len(scan.series.lengths):
        raise InputError(
            f"{name} has {len(ends)} sessions of behaviour and {len(scan.series.lengths)} of "
            "BOLD. Check that both belong together."
        )
    for (session, end), volumes in zip(ends.items(), scan.series.lengths, strict=True):
        if not end - MAX_SECONDS_MISSING <= volumes * scan.tr <= MAX_LENGTH_RATIO * end:
            raise InputError(
                f"{name}, session {session}: the BOLD lasts {volumes * scan.tr:.0f} s ({volumes} "
                f"volumes of {scan.tr:g} s), and the last event is at {end:.0f} s. Check fmri.tr, "
                "and that both belong together."
            )


def describe_sessions(scan: Scan) -> pd.DataFrame:
    """Return ``subject session trials timeouts cells volumes clipped_trials``.

    ``cells`` counts those of the six of goal by uncertainty that have a trial. ``clipped_trials``
    end so late that the last volume stands for at least one of their events.
    """
    sessions = scan.trials.groupby("session")
    rows = [
        {
            "subject": scan.subject,
            "session": session,
            "trials": len(trials),
            "timeouts": trials[["timeout1", "timeout2"]].to_numpy().sum(),
            "cells": trials[trials["goal"].isin(COINS)].groupby(["goal", "uncertainty"]).ngroups,
            "volumes": volumes,
            "clipped_trials": np.sum(trials["onset_s3"] + scan.lag > volumes * scan.tr),
        }
        for (session, trials), volumes in zip(sessions, scan.series.lengths, strict=True)
    ]
    return pd.DataFrame(rows).assign(**scan.provenance)


def remarks(sessions: pd.DataFrame) -> list[str]:
    """Put into words where a group's `describe_sessions` falls short of complete data."""
    counts = sessions.groupby("subject").size()
    lines = [f"sub-{s} has {n} sessions" for s, n in counts[counts < counts.max()].items()]
    for row in sessions[sessions["cells"] < len(COINS) * len(LIKELY)].itertuples():
        lines.append(f"session {row.session} of sub-{row.subject} lacks a cell")
    for column, text in (
        ("timeouts", "choices timed out, and their trials stay in"),
        ("clipped_trials", "trials run past the last volume, which stands in"),
    ):
        if total := sessions[column].sum():
            lines.append(f"{total} {text}")
    return lines
