"""Model-based and model-free agents. Each object is a whole population, which plays in step.

Arguments and results have one entry per agent along their first axis.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.pfc.behaviour import Choices, score_players, under_specific_goals
from taskgeom.pfc.task import (
    ANY_COIN,
    COINS,
    LIKELY,
    N_CHOICE_STATES,
    N_STATES,
    START,
    SUCCESSORS,
    rewards,
)

Floats = NDArray[np.float64]
Codes = NDArray[np.integer]

INVERSE_TEMPERATURES = (0.01, 0.5)  # per point
LEARNING_RATES = (0.01, 0.2)
PRETRAINING_TRIALS = {"nonspecific": 90, "specific": 10}


class Learner(Protocol):
    """Something that values actions, and learns from a trial."""

    def values(self, state: Codes, goal: int) -> Floats:
        """Return the points expected of going left and right, shape (agents, 2)."""

    def learn(self, trial: Choices, goal: int, rate: Floats | None) -> None:
        """Learn from one trial, whose arrays are (agents,). Without a rate, it is pretraining."""


class ModelBased:
    """Learns transition probabilities from state prediction errors, and plans every choice."""

    PRETRAINING_RATE = 0.15

    def __init__(self, n: int) -> None:
        self.agents = np.arange(n)
        self.transitions = np.full((n, N_CHOICE_STATES + 1, 2, N_STATES + 1), 1 / N_STATES)
        self.transitions[..., 0] = 0  # there is no state 0

    def values(self, state: Codes, goal: int) -> Floats:
        """Plan backwards: the second stage from the coins, then the first from the second."""
        rows = self.transitions[self.agents, state]
        values: Floats = np.einsum("nas,s->na", rows, rewards(goal))
        if state[0] == START:
            later = np.tensordot(self.transitions[:, START + 1 :], rewards(goal), axes=1)
            best = np.maximum(later[..., 0], later[..., 1])
            values += np.einsum("nas,ns->na", rows[..., START + 1 : N_CHOICE_STATES + 1], best)
        return values

    def learn(self, trial: Choices, goal: int, rate: Floats | None) -> None:
        eta = np.full(len(self.agents), self.PRETRAINING_RATE) if rate is None else rate
        for state, action, reached in ((START, trial.a1, trial.s2), (trial.s2, trial.a2, trial.s3)):
            self.transitions[self.agents, state, action] *= 1 - eta[:, None]
            self.transitions[self.agents, state, action, reached] += eta


class ModelFree:
    """Learns action values from reward prediction errors (SARSA), and never sees the goal."""

    PRETRAINING_RATE = 0.18

    def __init__(self, n: int) -> None:
        self.agents = np.arange(n)
        self.q = np.zeros((n, N_CHOICE_STATES + 1, 2))

    def values(self, state: Codes, goal: int) -> Floats:
        return self.q[self.agents, state]

    def learn(self, trial: Choices, goal: int, rate: Floats | None) -> None:
        alpha = self.PRETRAINING_RATE if rate is None else rate
        first, second = (self.agents, START, trial.a1), (self.agents, trial.s2, trial.a2)
        self.q[first] += alpha * (self.q[second] - self.q[first])
        self.q[second] += alpha * (rewards(goal)[trial.s3] - self.q[second])


MODELS: dict[str, Callable[[int], Learner]] = {"model-based": ModelBased, "model-free": ModelFree}


def play(
    learner: Learner,
    schedule: pd.DataFrame,
    inverse_temperature: Floats,
    learning_rate: Floats,
    rng: np.random.Generator,
    lapse: float = 0.0,
) -> Choices:
    """Pretrain on random actions, then choose by softmax through a schedule's trials.

    A ``lapse`` is the probability of a random choice.
    """
    n = len(learning_rate)

    def run_trial(goal: int, uncertainty: str, pretraining: bool) -> Choices:
        state, steps = np.full(n, START), []
        for choice_draw, transition_draw in rng.random((2, 2, n)):
            right: Floats | float = 0.5
            if not pretraining:
                values = learner.values(state, goal)
                # The softmax of two values, in a form that cannot overflow.
                preference = np.tanh(inverse_temperature * (values[:, 1] - values[:, 0]) / 2)
                right = 0.5 + (1 - lapse) * preference / 2
            action = (choice_draw < right).astype(np.int8)
            unlikely = (transition_draw >= LIKELY[uncertainty]).astype(np.int8)
            state = SUCCESSORS[state, action, unlikely].astype(np.int8)
            steps += [action, state]
        trial = Choices(*steps)
        learner.learn(trial, goal, None if pretraining else learning_rate)
        return trial

    goals = [ANY_COIN] * PRETRAINING_TRIALS["nonspecific"]
    for goal in goals + rng.choice(list(COINS), PRETRAINING_TRIALS["specific"]).tolist():
        run_trial(goal, "high", pretraining=True)
    conditions = zip(schedule["goal"], schedule["uncertainty"], strict=True)
    trials = [run_trial(goal, uncertainty, pretraining=False) for goal, uncertainty in conditions]
    return Choices(*np.array(trials).transpose(1, 2, 0))


def draw_parameters(n: int, rng: np.random.Generator) -> pd.DataFrame:
    """Draw ``inverse_temperature`` and ``learning_rate`` uniformly, for n agents."""
    return pd.DataFrame(
        {
            "inverse_temperature": rng.uniform(*INVERSE_TEMPERATURES, n),
            "learning_rate": rng.uniform(*LEARNING_RATES, n),
        }
    )


def simulate_agents(
    model: str, schedule: pd.DataFrame, parameters: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the parameters, each with its agent's three measures under specific goals."""
    tau, rate = parameters[["inverse_temperature", "learning_rate"]].to_numpy().T
    choices = play(MODELS[model](len(parameters)), schedule, tau, rate, rng)
    scores = under_specific_goals(score_players(schedule, choices))
    return parameters.join(scores.set_index("player"))
