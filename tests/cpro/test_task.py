from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from taskgeom.cpro.recipe import DIAGONAL
from taskgeom.cpro.task import (
    best_accuracies,
    encode,
    make_trials,
    teaching_order,
    training_batches,
)
from tests.plain.network import training_set

# Answers when the named feature is in: both stimuli, the first only, the second only, neither.
TRUTH = {"AND": "TFFF", "NAND": "FTTT", "OR": "TTTF", "NOR": "FFFT"}
FINGERS = ["LIND", "LMID", "RIND", "RMID"]
OTHER_FINGER = {"LIND": "LMID", "LMID": "LIND", "RIND": "RMID", "RMID": "RIND"}
LINES = ["RED", "BLUE", "VERTICAL", "HORIZONTAL", "HIGH-PITCH", "LOW-PITCH", "CONSTANT", "BEEPING"]


@pytest.fixture(scope="module")
def trials():
    return make_trials()


def read(inputs):
    """Put one trial's inputs into words, without the task's code."""
    sensory, logic, motor = inputs[0, :12].reshape(3, 4).argmax(axis=1)
    first, second = ({LINES[i] for i in np.flatnonzero(inputs[t, 12:])} for t in (1, 5))
    return list(TRUTH)[logic], LINES[2 * sensory], FINGERS[motor], first, second


def test_every_trial_agrees_with_the_truth_table(trials):
    for trial, inputs in zip(trials.itertuples(), encode(trials), strict=True):
        logic, sensory, motor, first, second = read(inputs)
        possible = TRUTH[logic][:2] if sensory in first else TRUTH[logic][2:]
        true = possible[0 if sensory in second else 1] == "T"
        assert (trial.logic, trial.sensory, trial.motor) == (logic, sensory, motor)
        assert trial.contingency == true
        assert FINGERS[trial.response] == (motor if true else OTHER_FINGER[motor])
        assert trial.closure == (possible[0] == possible[1])


def test_inputs_are_all_distinct_and_follow_the_phases(trials):
    inputs = encode(trials)
    assert inputs.shape == (64 * 256, 10, 20)
    assert len({trial.tobytes() for trial in inputs}) == 64 * 256
    assert (inputs[:, :, :12] == inputs[:, :1, :12]).all()
    assert (inputs[:, 0, :12].reshape(-1, 3, 4).sum(axis=2) == 1).all()
    per_feature = inputs[:, :, 12:].reshape(-1, 10, 4, 2).sum(axis=3)
    assert (per_feature == np.array([0, 1, 1, 0, 0, 1, 1, 0, 0, 0])[:, None]).all()
    assert (inputs[:, [1, 5]] == inputs[:, [2, 6]]).all()


def test_each_rule_is_held_out_once(trials):
    held_out = trials[trials["split"] == "test"]
    counts = Counter(held_out[["logic", "sensory", "motor"]].to_numpy().ravel())
    assert len(counts) == 12
    assert set(counts.values()) == {256}


def test_batches_nest_logic_sensory_motor_with_two_per_context():
    inputs, responses = (
        part[training_batches("fixed", np.random.default_rng(0))] for part in training_set()
    )
    held_out = set(zip(TRUTH, LINES[::2], FINGERS, strict=True))
    contexts = [c for c in product(TRUTH, LINES[::2], FINGERS) if c not in held_out]
    assert responses.shape == (120, 128)
    assert [{read(trial)[:3] for trial in batch} for batch in inputs] == [
        {context} for context in contexts for _ in range(2)
    ]


def test_a_brief_context_is_gone_after_the_first_timepoint(trials):
    brief, expected = encode(trials, "first"), encode(trials)
    expected[:, 1:, :12] = 0
    assert (brief == expected).all()


def test_shuffling_reorders_first_stimuli_within_each_context_alone(trials):
    trials = trials.query("split == 'train'")
    batches = training_batches("shuffled", np.random.default_rng(0))
    assert sorted(batches.ravel()) == list(range(len(trials)))
    shuffled = trials.iloc[batches.ravel()]
    assert (shuffled[["context", "stim2"]].to_numpy() == trials[["context", "stim2"]]).all(
        axis=None
    )
    assert len({tuple(first) for first in shuffled["stim1"].to_numpy().reshape(60, -1)}) == 60


@pytest.mark.parametrize(
    ("order", "first", "second"), [("fixed", 8, 16), ("by_second", 16, 8), ("mixed", 16, 16)]
)
def test_an_order_decides_which_stimuli_share_a_batch(trials, order, first, second):
    trials = trials.query("split == 'train'")
    batches = training_batches(order, np.random.default_rng(0))
    assert sorted(batches.ravel()) == list(range(len(trials)))
    assert (trials["context"].to_numpy()[batches.ravel()] == trials["context"]).all()
    for column, count in (("stim1", first), ("stim2", second)):
        assert {len(set(batch)) for batch in trials[column].to_numpy()[batches]} == {count}


OTHER_SPLIT = (
    ("AND", "CONSTANT", "RIND"),
    ("NAND", "HIGH-PITCH", "LIND"),
    ("NOR", "VERTICAL", "RMID"),
    ("OR", "RED", "LMID"),
)


@pytest.mark.parametrize("held_out", [DIAGONAL, OTHER_SPLIT])
def test_fewer_contexts_are_balanced_over_the_rules_and_their_pairs(held_out):
    order = teaching_order(held_out)
    assert sorted([*order, *held_out]) == sorted(product(TRUTH, LINES[::2], FINGERS))
    for start in range(0, 60, 4):
        assert len({rule for context in order[start : start + 4] for rule in context}) == 12
    for start in (0, 16, 32):
        pairs = {pair for rules in order[start : start + 16] for pair in combinations(rules, 2)}
        assert len(pairs) == 3 * 16
    counts = make_trials(held_out, 16)["split"].value_counts() // 256
    assert counts.to_dict() == {"unused": 44, "train": 16, "test": 4}


def test_other_contexts_can_be_held_out():
    held_out = make_trials(OTHER_SPLIT).query("split == 'test'")
    assert {read(inputs)[:3] for inputs in encode(held_out)} == set(OTHER_SPLIT)


def test_the_rules_give_closure_trials_away_and_integration_trials_need_stim2(trials):
    best = best_accuracies(trials).query("feature == 'response'").groupby("trials")["value"]
    assert best.agg(list).to_dict() == {
        "all": [0.75] * 5 + [1] * 5,
        "closure": [1] * 10,
        "integration": [0.5] * 5 + [1] * 5,
    }
