"""Training on some trials, and testing on others."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from taskgeom import InputError, describe, measure_geometry
from tests.plain.designs import make_labels, plant

RNG = np.random.default_rng(0)
LABELS = make_labels(RNG, (2, 2), runs=4, repeats=6)
PATTERNS = plant(RNG, LABELS, "a", effect=0.3)


def decode(patterns=PATTERNS, labels=LABELS, group="run", **options):
    return measure_geometry(patterns, labels, "a", group, **options)


def by_scikit_learn(labels, trained, tested):
    guesses = pd.Series(-1, labels.index)
    for run in labels["run"][tested].unique():
        train, test = trained & (labels["run"] != run), tested & (labels["run"] == run)
        model = make_pipeline(StandardScaler(), SVC(kernel="linear", tol=1e-6))
        guesses[test] = model.fit(PATTERNS[train], labels["a"][train]).predict(PATTERNS[test])
    return balanced_accuracy_score(labels["a"][tested], guesses[tested])


def test_few_and_unequal_test_trials_are_pooled_as_in_scikit_learn():
    """One run has no test trial, and two have only one level."""
    wanted = {(0, 0): 3, (1, 1): 1, (2, 0): 4, (2, 1): 1}
    rank = LABELS.groupby(["run", "a", "b"]).cumcount()
    quota = [wanted.get(key, 0) for key in zip(LABELS["run"], LABELS["a"], strict=True)]
    labels = LABELS.assign(error=(LABELS["b"] == 1) & (rank < quota))
    options = {"where": {"b": 0}, "test_where": {"error": True}, "details": "confusion"}
    found = decode(labels=labels, intervals=True, **options)
    (row,) = found["geometry"].itertuples()
    assert row.value == pytest.approx(by_scikit_learn(labels, labels["b"] == 0, labels["error"]))
    assert row.low < row.value <= row.high
    assert found["confusion"].query("true == predicted")["value"].mean() == pytest.approx(row.value)


def test_a_localiser_of_one_run_is_tested_on_another():
    options = {"where": {"run": 0}, "test_where": {"run": 1}, "intervals": True}
    (row,) = decode(permutations=99, **options).itertuples()
    assert row.value == pytest.approx(
        by_scikit_learn(LABELS, LABELS["run"] == 0, LABELS["run"] == 1)
    )
    assert row.low < row.value < row.high
    assert row.p < 0.05


def test_testing_on_all_trials_is_plain_decoding():
    plain = decode(measures="decoding")["value"]
    assert decode(test_where={"b": [0, 1]})["value"][0] == pytest.approx(plain[0])


def test_a_code_that_reverses_falls_below_chance_also_over_time_and_in_sessions():
    signs = (2 * LABELS[["a", "b"]] - 1).prod(axis=1).to_numpy()
    patterns = RNG.normal(size=(96, 6, 2))
    patterns[..., 1] += 2 * signs[:, None]
    sets = {"where": {"b": 0}, "test_where": {"b": 1}}
    together = decode(patterns, **sets)
    apart = decode([patterns[:, :3], patterns[:, 3:]], [LABELS, LABELS], None, **sets)
    for table in (together, apart):
        assert table["value"].tolist() == pytest.approx([0.5, 0], abs=0.2)


def test_a_runs_baseline_does_not_pass_for_the_level_that_it_has_most():
    values = []
    for seed in range(30):
        rng, run = np.random.default_rng(seed), np.arange(160) // 40
        labels = {"a": rng.random(160) < 0.2 + 0.2 * run, "b": np.arange(160) % 2, "run": run}
        patterns = rng.normal(size=(160, 10)) + run[:, None] * rng.normal(size=10)
        values += [
            *decode(patterns, labels, where={"b": 0}, test_where={"b": 1}, rounds=2)["value"]
        ]
    assert abs(np.mean(values) - 0.5) < 3 * np.std(values) / np.sqrt(30)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test_where": {"a": 0}}, "a is never 1 in the trials of test_where"),
        ({"test_where": {"b": 2}}, "b is never 2"),
        ({"test_where": {"b": 1}, "measures": "shattering"}, "does not go with test_where"),
        ({"test_where": {"b": 1}, "details": "distances"}, "does not go with test_where"),
        ({"test_where": {"run": 0}, "where": {"run": 0}}, "run needs from 2 .* and has 1 "),
        ({"test_where": "b"}, "test_where is 'b'. Give a dict"),
    ],
)
def test_what_cannot_be_tested_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        decode(**options)


def test_the_methods_count_only_the_runs_that_are_tested():
    table = decode(where={"run": [0, 1, 2]}, test_where={"run": 3})
    assert "each run that has trials to test on (1 fold)" in describe(table)


def test_a_factor_that_parts_training_from_test_is_not_called_a_confound(caplog):
    measure_geometry(PATTERNS, LABELS, ["a", "b"], "run", where={"b": 0}, test_where={"b": 1})
    assert "b has one level in the trials to train on" in caplog.text
    assert "confounded" not in caplog.text
    assert "never changes" not in caplog.text


@pytest.mark.parametrize("rate", [2, 5, 7])
def test_a_unit_that_is_silent_in_training_changes_nothing_when_drift_is_removed(rate):
    late = np.random.default_rng(rate).poisson(rate, len(LABELS)) * (LABELS["run"] > 1)
    options = {"where": {"run": [0, 1]}, "test_where": {"run": [2, 3]}, "assume": {"drift": True}}
    joined = decode(np.column_stack([PATTERNS, late]), **options)
    assert joined["value"].item() == pytest.approx(decode(**options)["value"].item())
