import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taskgeom.pfc.behaviour.agents import MODELS, draw_parameters, simulate_agents
from taskgeom.pfc.behaviour.records import ONSETS
from taskgeom.pfc.behaviour.scores import MEASURES, Choices, score_choices
from taskgeom.pfc.behaviour.simulated import make_schedule, simulate_participant
from taskgeom.pfc.task import true_values
from tests.plain import agents as plain


@pytest.mark.parametrize("model", MODELS)
@given(seed=st.integers(0, 999))
@settings(max_examples=4)
def test_a_population_plays_exactly_as_its_agents_would_alone(model, seed):
    rng = np.random.default_rng(seed)
    schedule, parameters = make_schedule(rng), draw_parameters(8, rng)
    ours = simulate_agents(model, schedule, parameters, np.random.default_rng(seed))
    expected = plain.simulate(model, schedule, parameters, np.random.default_rng(seed))
    np.testing.assert_allclose(ours[list(MEASURES)], expected)


def test_true_values_of_the_best_coin():
    # State 4 gives 0.9 x 40 by going right; state 5 gives 0.1 x 40.
    assert true_values(6, "low")[1] == pytest.approx([0, 0.9 * 36 + 0.1 * 4])
    assert true_values(-1, "high")[4] == pytest.approx([30, 20])


def test_a_worked_example_of_the_three_measures():
    schedule = pd.DataFrame({"goal": [6, 6, 8, 6], "uncertainty": "low"})
    trials = [(1, 4, 1, 6), (0, 2, 0, 7), (0, 2, 1, 8), (0, 2, 0, 7)]
    scores = score_choices(schedule, Choices(*np.array(trials).T[:, None]))
    nan = np.nan
    np.testing.assert_equal(scores["optimality"][0], [[1, 1], [0, nan], [1, 1], [0, nan]])
    np.testing.assert_equal(scores["versatility"][0], [[1, 1], [nan, 1], [0, 1], [0, 1]])
    np.testing.assert_equal(scores["consistency"][0], [[0, 0], [0, 0], [0, 0], [1, 1]])


@pytest.mark.parametrize("seed", range(3))
def test_simulated_participants_follow_the_protocol(seed):
    trials = simulate_participant(np.random.default_rng(seed))
    blocks = trials.groupby(["session", "block", "goal_type", "uncertainty"]).size()
    lengths = blocks.to_numpy().reshape(5 * 4, 4)
    assert ((lengths >= [3, 5, 5, 3]) & (lengths <= [5, 7, 7, 5])).all()
    conditions = (
        blocks.index.droplevel(["session", "block"]).map("/".join).to_numpy().reshape(-1, 4)
    )
    assert list(conditions[0]) == ["nonspecific/high"] * 2 + ["specific/low", "specific/high"]
    assert all(len(set(four)) == 4 for four in conditions[1:])
    fixations = np.diff(trials[ONSETS])[:, [0, 3, 6]]
    assert ((fixations >= 1) & (fixations <= 4)).all()
    likely = trials["s2"].isin([2, 4]).groupby(trials["uncertainty"]).mean()
    assert likely.to_dict() == pytest.approx({"low": 0.9, "high": 0.5}, abs=0.1)
