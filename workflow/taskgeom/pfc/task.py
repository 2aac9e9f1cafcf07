"""The two-stage task: two left-right choices lead from state 1 to a coin.

States keep the paper's numbers, 1-9, and arrays have an unused entry 0. Actions are 0 (left) and
1 (right). A goal is the state whose coin pays, or ANY_COIN.
"""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

START = 1
N_STATES = 9
N_CHOICE_STATES = 5
# [state, action] holds the likely successor, then the other.
SUCCESSORS = np.array(
    [
        [[0, 0], [0, 0]],
        [[2, 3], [4, 5]],
        [[7, 8], [8, 9]],
        [[8, 9], [7, 9]],
        [[7, 6], [6, 9]],
        [[7, 9], [9, 6]],
    ]
)
COINS = {6: 40, 7: 20, 8: 10}
ANY_COIN = -1
LIKELY = {"low": 0.9, "high": 0.5}  # the likely successor's probability, by uncertainty
CONDITIONS = {
    1: ("specific", "low"),
    2: ("specific", "high"),
    3: ("nonspecific", "high"),
    4: ("nonspecific", "low"),
}
OUTCOME_SECONDS = 2.0
LOGGED = ("fix1", "s1", "a1", "fix2", "s2", "a2", "fix3", "s3")  # all that a record times
# The events at which BOLD is read: the onset that each takes, and from how many trials later. A
# choice is read at the fixation that follows it.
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
# The ROIs from which the paper decodes each variable under specific goals.
CARRIERS = {
    "goal": ("vlPFC", "dlPFC", "OFC", "ACC", "preSMA", "V1"),
    "uncertainty_specific": ("vlPFC", "dlPFC", "OFC"),
}


@cache
def rewards(goal: int) -> NDArray[np.float64]:
    """Return the points that each state pays under a goal, shape (10,)."""
    pays = [
        COINS.get(state, 0) if goal in (state, ANY_COIN) else 0 for state in range(N_STATES + 1)
    ]
    return np.array(pays, dtype=np.float64)


@cache
def true_values(goal: int, uncertainty: str) -> NDArray[np.float64]:
    """Return the expected points of each [state, action] under best play, shape (6, 2)."""
    probabilities = np.array([LIKELY[uncertainty], 1 - LIKELY[uncertainty]])
    values: NDArray[np.float64] = rewards(goal)[SUCCESSORS] @ probabilities
    values[START] = values.max(axis=1)[SUCCESSORS[START]] @ probabilities
    return values


def value_differences() -> pd.DataFrame:
    """Return the points between the better and the worse action, averaged over states and goals.

    ``uncertainty`` is low, high or ``low - high``.
    """
    rows = []
    for goal_type, goals in (("specific", list(COINS)), ("nonspecific", [ANY_COIN])):
        low, high = (
            np.mean([np.abs(np.diff(true_values(goal, level)[START:])) for goal in goals])
            for level in LIKELY
        )
        gaps = {"low": low, "high": high, "low - high": low - high}
        rows += [(goal_type, uncertainty, gap) for uncertainty, gap in gaps.items()]
    return pd.DataFrame(rows, columns=["goal_type", "uncertainty", "difference"])
