"""Simulated participants, which stand in when there are no real records."""

import numpy as np
import pandas as pd

from taskgeom.pfc.agents import Codes, Floats, Learner, ModelBased, ModelFree, play
from taskgeom.pfc.behaviour import Choices
from taskgeom.pfc.records import ONSETS, TIMEOUTS
from taskgeom.pfc.task import (
    ANY_COIN,
    COINS,
    CONDITIONS,
    N_CHOICE_STATES,
    OUTCOME_SECONDS,
    START,
    rewards,
)

N_SESSIONS, SETS_PER_SESSION = 5, 4
OPENING_SET = (3, 3, 1, 2)  # the conditions of the first session's first blocks
BLOCK_TRIALS = ((3, 5), (5, 7), (5, 7), (3, 5))  # by place in the set
FIXATION_SECONDS = (1.0, 4.0)
TIMEOUT_SECONDS = 4.0
FIRST_ONSET = 5.0


class Hybrid:
    """Mixes the two agents' values, and adds some points to the action last taken in a state."""

    def __init__(self, model_based_weight: float, repeat_bonus: float) -> None:
        self.parts: dict[Learner, float] = {
            ModelBased(1): model_based_weight,
            ModelFree(1): 1 - model_based_weight,
        }
        self.repeat_bonus = repeat_bonus
        self.last = np.zeros((N_CHOICE_STATES + 1, 2))

    def values(self, state: Codes, goal: int) -> Floats:
        mixed = sum(weight * part.values(state, goal) for part, weight in self.parts.items())
        return np.asarray(mixed + self.repeat_bonus * self.last[state])

    def learn(self, trial: Choices, goal: int, rate: Floats | None) -> None:
        for part in self.parts:
            part.learn(trial, goal, rate)
        self.last[START], self.last[trial.s2] = np.eye(2)[trial.a1], np.eye(2)[trial.a2]


def make_schedule(rng: np.random.Generator) -> pd.DataFrame:
    """Draw ``session block goal_type uncertainty goal`` for every trial of one participant."""
    rows = []
    for session in range(1, N_SESSIONS + 1):
        order = np.concatenate([rng.permutation(list(CONDITIONS)) for _ in range(SETS_PER_SESSION)])
        if session == 1:
            order[: len(OPENING_SET)] = OPENING_SET
        for block, condition in enumerate(order):
            goal_type, uncertainty = CONDITIONS[condition]
            goals = list(COINS) if goal_type == "specific" else [ANY_COIN]
            length = rng.integers(*BLOCK_TRIALS[block % len(BLOCK_TRIALS)], endpoint=True)
            for goal in rng.choice(goals, length):
                rows.append((session, block + 1, goal_type, uncertainty, goal))
    return pd.DataFrame(rows, columns=["session", "block", "goal_type", "uncertainty", "goal"])


def simulate_participant(rng: np.random.Generator) -> pd.DataFrame:
    """Return the trials of one simulated participant, in the table layout of `records`.

    The ranges only make a varied, competent group. They are fitted to nothing.
    """
    trials = make_schedule(rng)
    learner = Hybrid(model_based_weight=rng.uniform(0.6, 1), repeat_bonus=rng.uniform(0, 2))
    inverse_temperature, learning_rate = rng.uniform(0.2, 0.8, 1), rng.uniform(0.05, 0.2, 1)
    choices = play(learner, trials, inverse_temperature, learning_rate, rng, rng.uniform(0, 0.1))
    trials = trials.assign(**{name: codes[0] for name, codes in choices._asdict().items()})
    trials["reward"] = [rewards(row.goal)[row.s3] for row in trials.itertuples()]

    # How long each of a trial's eight events lasts. A key press ends at once.
    durations = np.zeros((len(trials), len(ONSETS)))
    durations[:, [0, 3, 6]] = rng.uniform(*FIXATION_SECONDS, (len(trials), 3))
    reactions = rng.lognormal(np.log(0.8), 0.5, (len(trials), 2))
    durations[:, [1, 4]] = np.minimum(reactions, TIMEOUT_SECONDS)
    durations[:, 7] = OUTCOME_SECONDS
    trials[list(TIMEOUTS)] = reactions > TIMEOUT_SECONDS
    onsets = [
        np.append(0, durations[rows].cumsum()[:-1]) + FIRST_ONSET
        for rows in trials.groupby("session").indices.values()
    ]
    trials[ONSETS] = np.concatenate(onsets).reshape(durations.shape)
    return trials
