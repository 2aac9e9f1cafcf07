"""Optimality, versatility and consistency of people and agents."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.pfc.task import ANY_COIN, COINS, LIKELY, N_CHOICE_STATES, START, true_values

MEASURES = ("optimality", "versatility", "consistency")
NEVER = -9  # no action or goal: the state has not been visited

PAIRS = (
    ("versatility", "optimality"),
    ("consistency", "optimality"),
    ("versatility", "consistency"),
)


class Choices(NamedTuple):
    """What some players did on one schedule. Each array is (players, trials)."""

    a1: NDArray[np.int8]
    s2: NDArray[np.int8]
    a2: NDArray[np.int8]
    s3: NDArray[np.int8]


def choices_of(trials: pd.DataFrame) -> Choices:
    """Return one participant's choices, each of the shape (1, trials)."""
    return Choices(*(trials[column].to_numpy(np.int8)[None] for column in Choices._fields))


def score_choices(schedule: pd.DataFrame, choices: Choices) -> dict[str, NDArray[np.float32]]:
    """Score each choice 0 or 1, or NaN where a measure does not apply: (players, trials, stages).

    Optimality: the action has the higher true value; a tie is not scored.
    Versatility: the action changed, scored where the goal changed since the state's last visit.
    Consistency: the action is the last one taken in this state under this goal.
    A first visit counts as a change of both goal and action.
    """
    n_players, n_trials = choices.a1.shape
    players, shape = np.arange(n_players), (n_players, N_CHOICE_STATES + 1)
    start = np.full(n_players, START, dtype=np.int8)
    # The players lie side by side in memory, since each step fills in all of them.
    scores = {name: np.empty((n_players, n_trials, 2), np.float32, order="F") for name in MEASURES}
    last_goal, last_action = np.full(shape, NEVER), np.full(shape, NEVER)
    last_action_under = {goal: np.full(shape, NEVER) for goal in (*COINS, ANY_COIN)}
    conditions = zip(schedule["goal"], schedule["uncertainty"], strict=True)
    for trial, (goal, uncertainty) in enumerate(conditions):
        values = true_values(goal, uncertainty)
        stages = ((start, choices.a1[:, trial]), (choices.s2[:, trial], choices.a2[:, trial]))
        for stage, (state, action) in enumerate(stages):
            visit, now = (players, state), (slice(None), trial, stage)
            advantage = values[state, action] - values[state, 1 - action]
            scores["optimality"][now] = np.where(np.abs(advantage) < 1e-9, np.nan, advantage > 0)
            switched = action != last_action[visit]
            scores["versatility"][now] = np.where(last_goal[visit] == goal, np.nan, switched)
            scores["consistency"][now] = action == last_action_under[goal][visit]
            last_goal[visit] = goal
            last_action[visit] = last_action_under[goal][visit] = action
    return scores


def score_players(schedule: pd.DataFrame, choices: Choices) -> pd.DataFrame:
    """Average the scores (0-1) by ``player``, ``goal_type`` and ``uncertainty``: low, high, all."""
    scores, tables = score_choices(schedule, choices), []
    for goal_type in ("specific", "nonspecific"):
        for uncertainty in (*LIKELY, "all"):
            chosen = schedule["goal_type"] == goal_type
            if uncertainty != "all":
                chosen &= schedule["uncertainty"] == uncertainty
            table = {
                "player": range(len(choices.a1)),
                "goal_type": goal_type,
                "uncertainty": uncertainty,
            }
            means = {name: _mean(score[:, chosen.to_numpy()]) for name, score in scores.items()}
            tables.append(pd.DataFrame({**table, **means}))
    return pd.concat(tables, ignore_index=True)


def _mean(scores: NDArray[np.float32]) -> NDArray[np.float64]:
    hits, counts = (scores == 1).sum(axis=(1, 2)), (scores >= 0).sum(axis=(1, 2))
    return np.asarray(hits / np.where(counts, counts, np.nan))


def score_participants(trials: pd.DataFrame) -> pd.DataFrame:
    """Like `score_players`, by ``subject``. A participant's sessions run on as one."""
    tables = []
    for subject, played in trials.groupby("subject", sort=False):
        tables.append(score_players(played, choices_of(played)).assign(player=subject))
    return pd.concat(tables, ignore_index=True).rename(columns={"player": "subject"})


def under_specific_goals(scores: pd.DataFrame) -> pd.DataFrame:
    """Keep the one row per player that the paper correlates."""
    chosen = (scores["goal_type"] == "specific") & (scores["uncertainty"] == "all")
    return scores[chosen].drop(columns=["goal_type", "uncertainty"])
