"""Ridge regression of continuous variables."""

from dataclasses import replace

import nibabel as nib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter
from scipy.stats import zscore
from sklearn.linear_model import RidgeCV

from taskgeom import InputError, map_geometry, measure_geometry
from taskgeom.geometry.dataset import Dataset, Design
from taskgeom.geometry.exchanges import reorder
from taskgeom.geometry.regression import PENALTIES, ridge
from tests.plain.designs import by_name, make_labels, plant


def recording(seed=0, shared=0.3, own=0.0, features=30):
    """The value has an axis that all cells share, and one in each cell."""
    rng = np.random.default_rng(seed)
    labels = make_labels(rng, (2,), runs=4, repeats=15)
    labels["value"] = rng.normal(size=len(labels))
    axes = shared * rng.normal(size=features) + own * rng.normal(size=(2, features))
    patterns = plant(rng, labels, "a", features=features)
    return patterns + labels[["value"]].to_numpy() * axes[labels["a"]], labels


def regress(patterns, labels, factors="a", **options):
    asked = {"measures": ["regression", "regression_across"], "continuous": "value", **options}
    return measure_geometry(patterns, labels, factors, "run", **asked)


@given(trials=st.integers(8, 40), features=st.integers(1, 60), seed=st.integers(0, 99))
def test_ridge_is_scikit_learns(trials, features, seed):
    rng = np.random.default_rng(seed)
    train, test = 3 + rng.normal(size=(trials, features)), rng.normal(size=(5, features))
    targets = 2 + rng.normal(size=(3, trials)) + np.outer([0, 1, 9], train[:, 0])
    model = RidgeCV(PENALTIES * train.var(axis=0).sum(), alpha_per_target=True)
    expected = model.fit(train, targets.T).predict(test).T
    np.testing.assert_allclose(ridge(train, targets, test), expected, atol=1e-6)


@pytest.mark.parametrize("features", [10, 200])
def test_the_value_is_the_mean_correlation_of_scikit_learns_predictions(features):
    patterns, labels = recording(features=features, shared=0.1)
    z, truth = zscore(patterns), labels["value"] - labels.groupby("run")["value"].transform("mean")
    expected = []
    for test in (labels["run"] == run for run in range(4)):
        model = RidgeCV(PENALTIES * z[~test].var(axis=0).sum()).fit(z[~test], truth[~test])
        expected.append(np.corrcoef(model.predict(z[test]), truth[test])[0, 1])
    table = measure_geometry(patterns, labels, group="run", continuous="value")
    assert by_name(table)["regression", "value"] == pytest.approx(np.mean(expected))
    assert {*table["measure"]} == {"regression", "effective_rank", "participation_ratio"}


def test_only_a_shared_axis_carries_over_between_cells():
    options = {"permutations": 99, "intervals": True}
    shared = regress(*recording(), **options)
    apart = regress(*recording(shared=0, own=0.5, features=100), **options)
    assert shared["p"].tolist() == [0.01, 0.01]
    assert (shared["low"] > 0.5).all()
    assert apart["p"][0] == 0.01
    assert apart["p"][1] > 0.05


def test_a_factor_that_goes_with_the_value_is_not_taken_for_it():
    patterns, labels = recording(shared=0)
    labels["value"] += 3 * labels["a"]
    assert regress(patterns, labels, None, measures="regression")["value"][0] > 0.6
    assert regress(patterns, labels)["value"].abs().max() < 0.25


def test_it_is_taken_over_time_in_maps_and_on_other_trials():
    (patterns, labels), (noise, _) = recording(), recording(shared=0)
    table = regress(np.stack([noise, patterns], axis=2), labels, permutations=19)
    assert (table["p_corrected"] <= 0.05).tolist() == [False, True] * 2
    whole = nib.Nifti1Image(np.ones((30, 1, 1)), np.eye(4))
    maps = map_geometry(patterns, labels, "a", "run", mask=whole, parcels=whole, continuous="value")
    expected = by_name(table[table["time"] == 1])
    assert {key: by_name(maps.parcels)[key] for key in expected} == pytest.approx(expected)
    sets = {"where": {"a": 0}, "test_where": {"a": 1}, "measures": "regression"}
    assert regress(patterns, labels, None, **sets)["value"][0] > 0.6


@pytest.mark.parametrize("slow", [False, True])
def test_a_null_keeps_values_in_their_group_and_the_cells_means_in_place(slow):
    rng = np.random.default_rng(0)
    groups, cells = np.arange(60) // 20, rng.integers(2, size=60)
    orders = reorder(groups, cells, slow, 50, rng)
    assert (np.sort(orders) == np.arange(60)).all()
    assert (groups[orders] == groups).all()
    design = replace(Design.of({"a": cells}), continuous={"value": 100 * cells + rng.random(60)})
    moved = Dataset(np.eye(60), design, groups, orders=orders).values("value")
    assert (abs(moved - 100 * cells - 0.5) < 1).all()
    steps_back = (np.diff(orders[:, groups == 0]) < 0).sum(axis=1)
    assert (steps_back.max() == 1) == slow


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"value": "high"}, {}, "value is 'high'. Write a plain number"),
        ({"value": lambda t: 2.5 * t["a"]}, {}, "does not vary within the cells"),
        ({}, {"continuous": "a"}, "a is a factor or the group"),
        ({}, {"continuous": ()}, "regression needs a continuous variable"),
        ({}, {"factors": None}, "regression_across needs a factor"),
    ],
)
def test_what_cannot_be_predicted_is_refused(change, options, message):
    patterns, labels = recording()
    with pytest.raises(InputError, match=message):
        regress(patterns, labels.assign(**change), **options)


def test_a_copy_of_a_training_trial_is_not_tested_on():
    patterns = np.random.default_rng(0).normal(size=(40, 200))
    trial = np.arange(80)
    labels = {"a": trial % 2, "run": trial // 10, "error": (trial >= 40) | (trial % 5 == 0)}
    roles = {"where": {"error": False}, "test_where": {"error": True}}
    table = measure_geometry(np.vstack([patterns, patterns]), labels, "a", "run", **roles)
    assert "40 trials are copies" in str(table.attrs)


def test_slow_noise_at_a_folds_border_does_not_predict_a_slow_value():
    def correlation(seed, **options):
        rng = np.random.default_rng(seed)
        slow = lfilter([1], [1, -0.8], rng.normal(size=(120, 1001)), axis=0)
        labels = {"value": slow[:, 0], "run": np.arange(120) // 20}
        return regress(slow[:, 1:], labels, None, measures="regression", **options)["value"][0]

    seeds = range(20)
    assert np.mean([correlation(seed, assume={"slow_noise": False}) for seed in seeds]) > 0.08
    assert np.mean([correlation(seed) for seed in seeds]) == pytest.approx(0, abs=0.05)
