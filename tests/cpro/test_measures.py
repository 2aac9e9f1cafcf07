"""Hidden states with a planted code, whose measures are known in closed form."""

import numpy as np
import pytest

from taskgeom.cpro.measures import decoding, dimensionality
from taskgeom.cpro.similarity import task_similarity
from taskgeom.cpro.task import RULES, encode, feature_values, make_trials

TRIALS = make_trials()


def by_key(table):
    return table.set_index(["feature", "trials", "timepoint"])["value"]


def test_dimensionality_of_states_that_copy_the_inputs():
    ratio = by_key(dimensionality(encode(TRIALS).transpose(1, 0, 2), TRIALS))
    assert ratio["stimulus", "all", "Rule"] == 0
    assert ratio["stimulus", "all", "Stim1_e"] == pytest.approx(4)  # four binary features
    assert ratio["context", "all", "Dly1_e"] == pytest.approx(9)  # three domains of four rules
    assert ratio["global", "all", "Rule"] == pytest.approx(9)
    # Nine singular values of 1 and four of sqrt(2).
    assert ratio["global", "all", "Stim2_l"] == pytest.approx((9 + 4 * 2**0.5) ** 2 / 17)
    assert ratio["contingency", "all", "Rule"] > 1  # centred, it would be exactly 1


def test_decoding_finds_what_is_planted_and_nothing_else():
    rng = np.random.default_rng(0)
    states = rng.normal(0, 0.01, (10, len(TRIALS), 8)).astype(np.float32)
    asked = TRIALS["sensory"].map(RULES["sensory"].index)
    relevant = feature_values(TRIALS["stim1"].to_numpy())[np.arange(len(TRIALS)), asked]
    states[3, :, :2] += np.eye(2)[relevant]
    states[4, :, :4] += np.eye(4)[TRIALS["response"]] * TRIALS[["closure"]].to_numpy()
    table = decoding(states, TRIALS, 5, rng)
    accuracy = by_key(table)
    assert accuracy["stim1", "relevant", "Dly1_e"] == 1
    assert accuracy["stim1_pitch", "relevant", "Dly1_e"] == 1
    assert accuracy["stim1", "irrelevant", "Dly1_e"] == pytest.approx(0.5, abs=0.02)
    assert accuracy["stim2", "relevant", "Dly1_e"] == pytest.approx(0.5, abs=0.02)
    assert accuracy["response", "closure", "Dly1_l"] == 1
    assert accuracy["response", "integration", "Dly1_l"] == pytest.approx(0.25, abs=0.02)
    empty = table[table["timepoint"] == "Resp"]
    np.testing.assert_allclose(empty["value"], empty["chance"], atol=0.035)


def test_holding_out_contexts_removes_the_bias_of_random_folds():
    rng = np.random.default_rng(0)
    state = rng.normal(size=(64, 32))[TRIALS["context"]]  # no trace of the stimulus
    accuracy = by_key(decoding(np.array([state] * 10, np.float32), TRIALS, 10, rng))
    assert accuracy["stimulus", "all", "Resp"] < 0.1 / 256
    assert accuracy["stimulus", "new contexts", "Resp"] == pytest.approx(1 / 256)


def test_similarity_counts_shared_features_and_rules():
    table = task_similarity(TRIALS).set_index(["feature", "row", "column"])["cosine"]
    assert table["stimulus", 0, 0b0001_0011] == pytest.approx(5 / 8)
    assert table["context", 0, 1] == pytest.approx(2 / 3)
    assert table["response", 0, 1] == 0
