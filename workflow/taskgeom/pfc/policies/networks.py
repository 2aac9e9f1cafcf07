"""Networks that learn the two-stage task from reward. Families differ in what they are told."""

from collections.abc import Iterator
from itertools import count, product
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import Tensor

from taskgeom.networks.reinforcement import Actor, Experience, reinforce
from taskgeom.pfc.behaviour.simulated import make_schedule
from taskgeom.pfc.task import ANY_COIN, COINS, LIKELY, N_STATES, START, SUCCESSORS, rewards

Numbers = NDArray[np.int64]

GOALS = (*COINS, ANY_COIN)
COMBINATIONS = list(product(GOALS, LIKELY))
UNITS = 64
PLAYERS, TRIALS = 64, 20  # of an update
SCHEDULES = 64  # that training goes round

_GOAL, _LEVEL = np.divmod(np.arange(len(COMBINATIONS)), len(LIKELY))
_AXES = np.eye(len(COMBINATIONS), dtype=np.float32)
# What a family is told of each combination. All codes have one size and one length.
CODES = {
    "compressed": _AXES[_GOAL],
    "factorised": (_AXES[_GOAL] + _AXES[len(GOALS) + _LEVEL]) / 2**0.5,
    "nonlinear": _AXES,
    "recurrent": _AXES[_GOAL],
}
ODDS = np.array([LIKELY[level] for _, level in COMBINATIONS])
PAYS = np.array([rewards(goal) for goal, _ in COMBINATIONS], np.float32) / max(COINS.values())
STATES, ACTIONS = np.eye(N_STATES + 1, dtype=np.float32), np.eye(2, dtype=np.float32)


class Memory(NamedTuple):
    """What a recurrent network takes from one trial to the next."""

    state: Tensor | None
    action: Numbers
    outcome: Numbers


class Play(NamedTuple):
    """What some players did."""

    experience: Experience  # (players, trials, stages)
    steps: NDArray[np.int8]  # a1, s2, a2 and s3: (4, players, trials)
    states: Tensor  # at the first choice: (players, trials, units)
    memory: Memory


def combinations_of(schedule: pd.DataFrame) -> Numbers:
    """Number each trial's goal and uncertainty, as in COMBINATIONS."""
    pairs = zip(schedule["goal"], schedule["uncertainty"], strict=True)
    return np.array([COMBINATIONS.index(pair) for pair in pairs])


def play(
    actor: Actor,
    family: str,
    true: Numbers,
    rng: np.random.Generator,
    told: Numbers | None = None,
    memory: Memory | None = None,
) -> Play:
    """Play the ``true`` combinations (players, trials), while being ``told`` those or others.

    Every network sees the task's state. A recurrent one also sees its last action, and at the start
    of a trial, how the last one ended.
    """
    players, codes = len(true), CODES[family][true if told is None else told]
    start = np.full(players, START)
    hidden, action, outcome = memory or Memory(None, np.zeros_like(start), np.zeros_like(start))
    choices, steps, states = [], [], []
    for trial, draws in enumerate(rng.random((true.shape[1], 2, 2, players))):
        state = start
        for stage, (choice_draw, transition_draw) in enumerate(draws):
            seen_state = STATES[state]
            if actor.recurrent and stage == 0:
                seen_state = seen_state + STATES[outcome]
            seen_action = ACTIONS[action] if actor.recurrent else np.zeros_like(ACTIONS[action])
            seen = [codes[:, trial], seen_state, seen_action]
            hidden, logits, value = actor(torch.from_numpy(np.hstack(seen)), hidden)
            action = (choice_draw < logits.detach().softmax(dim=1)[:, 1].numpy()).astype(np.int64)
            unlikely = (transition_draw >= ODDS[true[:, trial]]).astype(np.int64)
            state = SUCCESSORS[state, action, unlikely]
            choices.append((logits, value))
            steps += [action, state]
            if stage == 0:
                states.append(hidden.detach())
        outcome = state
    played = np.reshape(steps, (-1, 4, players)).transpose(1, 2, 0)
    logits, values = (
        torch.stack(outputs, 1).unflatten(1, (-1, 2)) for outputs in zip(*choices, strict=True)
    )
    actions, paid = np.dstack([played[0], played[2]]), PAYS[true, played[-1]][..., None]
    experience = Experience(logits, values, torch.from_numpy(actions), torch.from_numpy(paid))
    memory = Memory(hidden if hidden is None else hidden.detach(), action, outcome)
    return Play(experience, played.astype(np.int8), torch.stack(states, dim=1), memory)


def train_policy(
    family: str, updates: int, rng: np.random.Generator, left_out: int | None = None
) -> Actor:
    """Train a network on generated schedules, without the trials of a ``left_out`` combination."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(int(rng.integers(2**63)))
        inputs = len(COMBINATIONS) + len(STATES) + len(ACTIONS)
        actor = Actor(inputs, UNITS, len(ACTIONS), recurrent=family == "recurrent")
    trials = np.concatenate([combinations_of(make_schedule(rng)) for _ in range(SCHEDULES)])
    trials = trials[trials != left_out]

    def experiences() -> Iterator[Experience]:
        starts, memory = np.arange(PLAYERS)[:, None] * len(trials) // PLAYERS, None
        for update in count():
            true = trials.take(starts + update * TRIALS + np.arange(TRIALS), mode="wrap")
            if actor.recurrent:
                experience, *_, memory = play(actor, family, true, rng, memory=memory)
            else:  # without a memory, all trials can be played at once
                experience = play(actor, family, true.reshape(-1, 1), rng).experience
            yield experience

    reinforce(actor, experiences(), updates)
    return actor
