"""Networks that learn from reward, against the task's exact solution."""

import numpy as np
import pandas as pd
import pytest
import torch

from taskgeom.pfc.behaviour.scores import Choices
from taskgeom.pfc.behaviour.simulated import make_schedule
from taskgeom.pfc.policies.measures import COLUMNS, geometry, regret
from taskgeom.pfc.policies.networks import CODES, COMBINATIONS, combinations_of, play, train_policy
from taskgeom.pfc.policies.statistics import blind_regret
from taskgeom.pfc.task import rewards
from tests.plain.agents import true_values

SCHEDULE = make_schedule(np.random.default_rng(0))
TRUE = np.tile(combinations_of(SCHEDULE), (200, 1))


@torch.no_grad()
def played(actor, family, true=TRUE, told=None):
    return play(actor, family, true, np.random.default_rng(1), told)


def test_a_trained_network_finds_the_optimal_policy_and_follows_what_it_is_told():
    actor = train_policy("factorised", 400, np.random.default_rng(0))
    informed, misled = (played(actor, "factorised", told=told) for told in (TRUE, TRUE ^ 1))
    free = (SCHEDULE["goal"] == -1).to_numpy()
    assert regret(SCHEDULE, Choices(*informed.steps)).mean() < 0.3
    assert regret(SCHEDULE, Choices(*misled.steps))[:, free].mean() > 4


def test_regret_is_the_points_that_a_player_falls_short_by():
    choices = Choices(
        *played(train_policy("nonlinear", 1, np.random.default_rng(0)), "nonlinear").steps
    )
    conditions = [*zip(SCHEDULE["goal"], SCHEDULE["uncertainty"], strict=True)]
    best = np.mean([max(true_values(1, *condition)) for condition in conditions])
    earned = np.mean(
        [rewards(goal)[s3] for (goal, _), s3 in zip(conditions, choices.s3.T, strict=True)]
    )
    assert regret(SCHEDULE, choices).mean() == pytest.approx(best - earned, abs=0.15)


def test_the_best_blind_policy_by_hand():
    # Right at all three states loses 5 of 25 points if uncertainty is high, and 1.4 if it is low.
    trials = pd.DataFrame(
        {"subject": 1, "goal_type": "nonspecific", "uncertainty": ["low", "high"]}
    )
    assert blind_regret(trials) == pytest.approx((5 + 1.4) / 2)
    assert blind_regret(trials[:1]) == pytest.approx(0)


def test_a_combination_that_is_left_out_is_never_learnt_from():
    start, trained = (
        train_policy("nonlinear", n, np.random.default_rng(0), left_out=3).layer.weight
        for n in (0, 5)
    )
    moved = (start != trained).any(dim=0)[: len(COMBINATIONS)]
    assert moved.tolist() == [number != 3 for number in range(len(COMBINATIONS))]


def test_only_the_recurrent_network_remembers_and_it_is_not_told_the_uncertainty():
    for family, remembers in (("compressed", False), ("recurrent", True)):
        actor = train_policy(family, 1, np.random.default_rng(0))
        one, other = (played(actor, family, TRUE[:4, :9], TRUE[:4, :9] ^ flip) for flip in (0, 1))
        assert torch.equal(one.states, other.states)
        assert (one.states[0, 1:] != one.states[1, 1:]).any() == remembers


@pytest.mark.parametrize(
    ("family", "uncertainty", "abstract"),
    [("compressed", False, True), ("factorised", True, True), ("nonlinear", True, False)],
)
def test_each_code_has_the_geometry_of_its_name(family, uncertainty, abstract):
    rng = np.random.default_rng(0)
    assert np.linalg.norm(CODES[family], axis=1) == pytest.approx(1)
    states = CODES[family][TRUE[0]] @ rng.standard_normal((len(COMBINATIONS), 256))
    found = pd.DataFrame(geometry(states, SCHEDULE, rng), columns=COLUMNS).groupby("measure")[
        "value"
    ]
    assert (found.mean()[["uncertainty", "ccgp"]] > 0.7).tolist() == [uncertainty, abstract]
