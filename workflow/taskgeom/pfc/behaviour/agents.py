"""Model-based, model-free and mixed agents. Each object is a whole population, which plays in step.

Arguments and results have one entry per agent along their first axis.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from taskgeom.pfc.behaviour.scores import Choices, score_players, under_specific_goals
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
ACTIONS = np.eye(2)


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


class Mixture:
    """Mixes the two agents' values, and adds some points to the action last taken in a state."""

    def __init__(self, model_based_weight: Floats, repetition: Floats) -> None:
        n = len(repetition)
        self.based, self.free = ModelBased(n), ModelFree(n)
        self.weight, self.repetition = model_based_weight[:, None], repetition[:, None]
        self.agents, self.last = np.arange(n), np.zeros((n, N_CHOICE_STATES + 1, 2))

    def parts(self, state: Codes, goal: int) -> tuple[Floats, Floats, Floats]:
        """Return the two agents' values, and a 1 for the last action. Each is (agents, 2)."""
        last = self.last[self.agents, state]
        return self.based.values(state, goal), self.free.values(state, goal), last

    def values(self, state: Codes, goal: int) -> Floats:
        return mix(*self.parts(state, goal), self.weight, self.repetition)

    def learn(self, trial: Choices, goal: int, rate: Floats | None) -> None:
        self.based.learn(trial, goal, rate)
        self.free.learn(trial, goal, rate)
        self.last[:, START] = ACTIONS[trial.a1]
        self.last[self.agents, trial.s2] = ACTIONS[trial.a2]


MODELS: dict[str, Callable[[int], Learner]] = {"model-based": ModelBased, "model-free": ModelFree}


def mix(based: Floats, free: Floats, last: Floats, weight: Any, repetition: Any) -> Floats:
    """Return a `Mixture`'s values from its parts."""
    return np.asarray(weight * based + (1 - weight) * free + repetition * last)


def choice_probability(advantage: Floats, inverse_temperature: Any, lapse: Any) -> Floats:
    """Return how likely an action is, given its lead in points. A lapse is a random choice."""
    return np.asarray(lapse / 2 + (1 - lapse) * expit(inverse_temperature * advantage))


def run_trial(
    right: Callable[[Codes], Floats | float], uncertainty: str, n: int, rng: np.random.Generator
) -> Choices:
    """Let n agents play one trial. ``right`` gives their probability of going right in a state."""
    state, steps = np.full(n, START), []
    for choice_draw, transition_draw in rng.random((2, 2, n)):
        action = (choice_draw < right(state)).astype(np.int8)
        unlikely = (transition_draw >= LIKELY[uncertainty]).astype(np.int8)
        state = SUCCESSORS[state, action, unlikely].astype(np.int8)
        steps += [action, state]
    return Choices(*steps)


def pretrain(learner: Learner, n: int, rng: np.random.Generator) -> None:
    """Let n agents learn from random actions, under high uncertainty."""
    goals = [ANY_COIN] * PRETRAINING_TRIALS["nonspecific"]
    for goal in goals + rng.choice(list(COINS), PRETRAINING_TRIALS["specific"]).tolist():
        learner.learn(run_trial(lambda _: 0.5, "high", n, rng), goal, None)


def play(
    learner: Learner,
    schedule: pd.DataFrame,
    inverse_temperature: Floats,
    learning_rate: Floats,
    rng: np.random.Generator,
    lapse: Floats | float = 0.0,
) -> Choices:
    """Choose by softmax through a schedule's trials, and learn from each."""

    def right(goal: int, state: Codes) -> Floats:
        values = learner.values(state, goal)
        return choice_probability(values[:, 1] - values[:, 0], inverse_temperature, lapse)

    trials = []
    for goal, uncertainty in zip(schedule["goal"], schedule["uncertainty"], strict=True):
        trials.append(run_trial(partial(right, goal), uncertainty, len(learning_rate), rng))
        learner.learn(trials[-1], goal, learning_rate)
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
    learner = MODELS[model](len(parameters))
    pretrain(learner, len(parameters), rng)
    choices = play(learner, schedule, tau, rate, rng)
    scores = under_specific_goals(score_players(schedule, choices))
    return parameters.join(scores.set_index("player"))
