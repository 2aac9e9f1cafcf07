"""Hidden states with a planted code, whose measures are known in closed form."""

import numpy as np
import pytest

from taskgeom.cpro.decoding import measure_decoding
from taskgeom.cpro.dimensionality import dimensionalities
from taskgeom.cpro.measures import MEASURES, measure_network
from taskgeom.cpro.sweeps import Analysis
from taskgeom.cpro.task import RULES, encode, feature_values, make_trials, task_similarity

TRIALS = make_trials()
INPUTS = encode(TRIALS).transpose(1, 0, 2)
UNCENTRED = (9 + 3**0.5) ** 2 / 12  # the ratio of the 64 contexts


def measure(name, states, **settings):
    return measure_network(name, states, TRIALS, Analysis(**settings), np.random.default_rng(0))


def by_key(table):
    return table.set_index(["feature", "trials", "timepoint"])["value"]


def test_dimensionality_of_states_that_copy_the_inputs():
    ratio = by_key(measure("dimensionality", INPUTS))
    assert ratio["stimulus", "all", "Rule"] == 0
    assert ratio["stimulus", "all", "Stim1_e"] == pytest.approx(4)  # four binary features
    assert ratio["context", "all", "Dly1_e"] == pytest.approx(9)  # three domains of four rules
    assert ratio["global", "all", "Rule"] == pytest.approx(9)
    # Nine singular values of 1 and four of sqrt(2).
    assert ratio["global", "all", "Stim2_l"] == pytest.approx((9 + 4 * 2**0.5) ** 2 / 17)
    assert ratio["contingency", "all", "Rule"] > 1  # centred, it would be exactly 1


@pytest.mark.parametrize(
    ("settings", "key", "expected"),
    [
        ({"square_ratio": True}, ("global", "Stim2_l"), 17**2 / 25),
        ({"centre_ratio": False}, ("context", "Rule"), UNCENTRED),
        ({"centre_global": False}, ("global", "Rule"), UNCENTRED),
        ({"centre_global": False}, ("context", "Rule"), 9),
        ({"centre_ratio": False}, ("global", "Rule"), 9),
        ({"centre_contingency": True}, ("contingency", "Rule"), 1),
        ({"contexts_analysed": "held_out"}, ("context", "Rule"), 3),  # four orthogonal contexts
        ({"stimulus_at_rule": "left_out"}, ("stimulus", "Rule"), np.nan),
    ],
)
def test_the_other_conventions_of_dimensionality(settings, key, expected):
    ratio = by_key(measure("dimensionality", INPUTS, **settings))[key[0], "all", key[1]]
    assert ratio == pytest.approx(expected, nan_ok=True)


def test_analyses_that_share_spectra_give_what_each_gives_alone():
    analyses = [
        Analysis(contexts_analysed="held_out", centre_ratio=False),
        Analysis(square_ratio=True, centre_global=False),
        Analysis(stimulus_at_rule="left_out", centre_contingency=True),
    ]
    for analysis, table in dimensionalities(INPUTS, TRIALS, analyses).items():
        assert table.equals(measure("dimensionality", INPUTS, **analysis._asdict()))


def test_decoding_only_some_rows_leaves_their_values():
    states = INPUTS + np.random.default_rng(0).normal(size=INPUTS.shape).astype(np.float32)
    setup = states, TRIALS, Analysis(contexts_analysed="held_out")
    only = {("stim1", "Stim1_l"), ("response", "Resp")}
    whole, some = (
        by_key(measure_decoding(*setup, np.random.default_rng(0), only=wanted))
        for wanted in (None, only)
    )
    assert {(feature.split("_")[0], time) for feature, _, time in some.index} == only
    assert some.equals(whole[some.index])


def test_feature_targets_average_binary_decoders():
    settings = {"contexts_analysed": "held_out", "classifier": "euclidean", "folds": 2}
    table = measure("decoding", INPUTS, decoding_targets="features", **settings)
    rows = table.query("trials == 'all' and timepoint == 'Stim1_e'").set_index("feature")
    # Stim1's four features are there, and Stim2's four are not.
    assert rows.loc["stimulus", ["value", "chance"]].tolist() == pytest.approx(
        [0.75, 0.5], abs=0.04
    )
    assert rows.loc["context", ["value", "chance"]].tolist() == [1, 0.25]


def test_angles_of_planted_subspaces():
    stimulus, context = INPUTS[:, :, 12], INPUTS[:, :, 0]
    states = 5 + np.stack([stimulus + context * 3**0.5, context, 0 * context], axis=2)
    angle = by_key(measure("angles", states))
    assert angle["angle", "all", "Stim1_e"] == pytest.approx(30, abs=1e-3)
    assert angle["context components", "all", "Rule"] == 1
    assert np.isnan(angle["angle", "all", "Rule"])
    # Uncentred, both subspaces are little but the mean that they share.
    assert by_key(measure("angles", states, centre_angles=False))["angle", "all", "Stim1_e"] < 1


def test_parallelism_of_states_that_copy_the_inputs():
    score = by_key(measure("parallelism", INPUTS))
    for trials in ("all", "closure", "integration"):
        assert score["stimulus", trials, "Stim1_e"] == pytest.approx(1)
        assert score["stimulus", trials, "Stim2_e"] == 0
        assert score["stim2", trials, "Stim2_e"] == pytest.approx(1)
        assert score["context", trials, "Dly1_e"] == pytest.approx(1)
    assert score["contingency", "closure", "Rule"] == pytest.approx(1)  # by the logic rule
    assert score["contingency", "integration", "Dly1_l"] == 0


def test_parallelism_tells_an_abstract_code_from_a_conjunctive_one():
    codes = np.random.default_rng(0).normal(size=(64, 4, 64)).astype(np.float32)
    states = np.array([codes[TRIALS["context"], TRIALS["response"]]] * 10)
    states[-1] = codes[0, TRIALS["response"]]
    score = by_key(measure("parallelism", states))
    assert score["response", "all", "Resp"] == pytest.approx(1)
    assert score["response", "closure", "Resp"] == pytest.approx(1)
    for feature in ("response", "context", "contingency"):
        assert score[feature, "all", "Rule"] == pytest.approx(0, abs=0.03)


def test_a_code_of_the_finger_does_not_hide_a_parallel_contingency():
    state = np.column_stack([TRIALS["contingency"], 10 * np.eye(4)[TRIALS["response"]]])
    score = by_key(measure("parallelism", np.array([state] * 10, np.float32)))
    assert score["contingency", "closure", "Resp"] == pytest.approx(1)


def test_rsa_of_states_that_copy_the_inputs():
    fit = by_key(measure("rsa", INPUTS)).xs("all", level="trials")
    # Seven inputs are on, so the cosine is (3 + shared features) / 7.
    stim1 = fit.xs("Stim1_e", level="timepoint").filter(regex="^(overall|relevant|stimulus)")
    assert stim1[stim1.abs() > 1e-9].to_dict() == pytest.approx(
        {"overall stim1": 4 / 7, "stimulus r_squared": 1}
    )
    assert fit["overall stim2", "Stim2_e"] == pytest.approx(4 / 7)
    assert np.isnan(fit["stimulus r_squared", "Rule"])
    # Each shared rule adds 1/3, which the smallest solution splits between its model and the count.
    assert [fit[name, "Rule"] for name in ("motor", "graded")] == pytest.approx([1 / 12, 1 / 4])
    assert fit["logic & sensory & motor", "Rule"] == 0


def test_a_centred_rsa_ignores_a_shared_mean():
    fit = by_key(measure("rsa", INPUTS + 5, centre_rsa=True)).xs("all", level="trials")
    # The cosine runs from -1, with no feature shared, to 1.
    assert fit["overall stim1", "Stim1_e"] == pytest.approx(2)
    assert np.isnan(fit["stimulus r_squared", "Rule"])


def test_rsa_finds_a_code_of_the_relevant_features_in_conjunction():
    asked = TRIALS["sensory"].map(RULES["sensory"].index)
    first, second = (
        feature_values(TRIALS[stimulus].to_numpy())[np.arange(len(TRIALS)), asked]
        for stimulus in ("stim1", "stim2")
    )
    fit = by_key(measure("rsa", np.array([np.eye(4)[2 * first + second]] * 10, np.float32)))
    fit = fit.xs("Resp", level="timepoint").droplevel("trials").filter(regex="^(overall|relevant)")
    assert fit[fit.abs() > 1e-9].to_dict() == pytest.approx({"relevant both": 1})


def test_decoding_finds_what_is_planted_and_nothing_else():
    rng = np.random.default_rng(0)
    states = rng.normal(0, 0.01, (10, len(TRIALS), 8)).astype(np.float32)
    asked = TRIALS["sensory"].map(RULES["sensory"].index)
    relevant = feature_values(TRIALS["stim1"].to_numpy())[np.arange(len(TRIALS)), asked]
    states[3, :, :2] += np.eye(2)[relevant]
    states[4, :, :4] += np.eye(4)[TRIALS["response"]] * TRIALS[["closure"]].to_numpy()
    table = measure("decoding", states, folds=5)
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
    accuracy = by_key(measure("decoding", np.array([state] * 10, np.float32)))
    assert accuracy["stimulus", "all", "Resp"] < 0.1 / 256
    assert accuracy["stimulus", "new contexts", "Resp"] == pytest.approx(1 / 256)


def test_similarity_counts_shared_features_and_rules():
    table = task_similarity(TRIALS).set_index(["feature", "row", "column"])["cosine"]
    assert table["stimulus", 0, 0b0001_0011] == pytest.approx(5 / 8)
    assert table["context", 0, 1] == pytest.approx(2 / 3)
    assert table["response", 0, 1] == 0


@pytest.mark.parametrize("analysis", [Analysis(), [Analysis(), Analysis(folds=2)]])
@pytest.mark.parametrize("name", MEASURES)
def test_a_network_that_diverged_has_no_rows(name, analysis):
    states = np.full((10, len(TRIALS), 2), np.nan)
    table = measure_network(name, states, TRIALS, analysis, np.random.default_rng(0))
    assert table.empty
    assert table.columns.tolist() == ["feature", "trials", "timepoint", "value"]
