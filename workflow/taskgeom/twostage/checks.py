"""Checks that some trials are possible in the task, whichever file they come from."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from taskgeom.twostage.task import ANY_COIN, COINS, CONDITIONS, START, SUCCESSORS

Require = Callable[[Any, str], None]  # which trials are valid, and what is wrong with the others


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
