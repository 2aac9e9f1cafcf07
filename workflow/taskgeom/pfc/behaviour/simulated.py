"""Simulated participants, which stand in when there are no real records."""

import numpy as np
import pandas as pd

from taskgeom.pfc.behaviour.agents import Mixture, play, pretrain
from taskgeom.pfc.behaviour.records import ONSETS, TIMEOUTS
from taskgeom.pfc.task import (
    ANY_COIN,
    COINS,
    CONDITIONS,
    OUTCOME_SECONDS,
    rewards,
)

N_SESSIONS, SETS_PER_SESSION = 5, 4
OPENING_SET = (3, 3, 1, 2)  # the conditions of the first session's first blocks
BLOCK_TRIALS = ((3, 5), (5, 7), (5, 7), (3, 5))  # by place in the set
FIXATION_SECONDS = (1.0, 4.0)
TIMEOUT_SECONDS = 4.0
FIRST_ONSET = 5.0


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
    learner = Mixture(model_based_weight=rng.uniform(0.6, 1, 1), repetition=rng.uniform(0, 2, 1))
    inverse_temperature, learning_rate = rng.uniform(0.2, 0.8, 1), rng.uniform(0.05, 0.2, 1)
    lapse = rng.uniform(0, 0.1)
    pretrain(learner, 1, rng)
    choices = play(learner, trials, inverse_temperature, learning_rate, rng, lapse)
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
