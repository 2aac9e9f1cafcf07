import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from taskgeom.geometry.balance import balancing_weights, undersample
from taskgeom.geometry.decoding import accuracy
from taskgeom.geometry.svm.classifier import LinearSVM
from tests.plain.designs import dataset


def decode(patterns, labels, groups, strata=None, rounds=1, weights=None, **settings):
    svm = LinearSVM(rounds, np.random.default_rng(0), **settings)
    return accuracy(dataset(patterns, groups, weights, a=labels[0]), svm, labels, strata)


def balanced(n_classes):
    rng = np.random.default_rng(1)
    labels, groups = np.arange(120) % n_classes, np.arange(120) // 30
    return (
        rng.normal(size=(120, 25)) + 0.3 * rng.normal(size=(n_classes, 25))[labels],
        labels,
        groups,
    )


def fold_scores(patterns, labels, groups):
    svc = OneVsRestClassifier(SVC(kernel="linear"))
    return cross_val_score(svc, patterns, labels, groups=groups, cv=LeaveOneGroupOut())


@pytest.mark.parametrize("n_classes", [2, 3])
def test_weighted_accuracy_matches_scikit_learn(n_classes):
    patterns, labels, groups = balanced(n_classes)
    weights = [1, 2, 3, 10]
    ours = decode(patterns, labels[None], groups, weights=dict(enumerate(weights)))
    assert ours == pytest.approx(
        [np.average(fold_scores(patterns, labels, groups), weights=weights)]
    )


def test_scaling_and_balanced_accuracy_match_scikit_learn():
    patterns, labels, groups = balanced(2)
    patterns = patterns * np.geomspace(0.01, 100, 25) + 50 * (groups == 0)[:, None]
    patterns[groups != 1, 0] = 7  # constant in one fold's training trials
    model = make_pipeline(StandardScaler(), SVC(kernel="linear"))
    theirs = cross_val_score(model, patterns, labels, groups=groups, cv=LeaveOneGroupOut())
    ours = decode(patterns, labels[None], groups, standardise=True)
    assert ours == pytest.approx([theirs.mean()], abs=0.01)


def test_strata_remove_what_a_correlated_factor_gives_away():
    rng = np.random.default_rng(0)
    coded, groups = rng.integers(2, size=600), np.arange(600) % 5
    other = (coded ^ (rng.random(600) < 0.2))[None]
    patterns = rng.normal(size=(600, 5)) + 3 * coded[:, None]
    assert decode(patterns, other, groups, rounds=5) > 0.75
    assert decode(patterns, other, groups, 2 * other + coded, rounds=5) == pytest.approx(
        0.5, abs=0.06
    )


def test_weights_are_what_undersampling_averages_to():
    labels = np.random.default_rng(0).choice([-1, 0, 0, 0, 1, 2, 2], size=(3, 30))
    chosen = undersample(labels, 4000, np.random.default_rng(0))
    shares = (chosen / chosen.sum(axis=-1, keepdims=True)).mean(axis=1)
    np.testing.assert_allclose(balancing_weights(labels, labels), shares, atol=0.005)


def test_a_large_class_gains_nothing():
    rng = np.random.default_rng(0)
    labels, groups = (rng.random((10, 400)) < 0.15).astype(int), np.arange(400) % 5
    scores = decode(rng.normal(size=(400, 5)), labels, groups, rounds=10)
    assert scores.mean() == pytest.approx(0.5, abs=0.03)


def test_a_code_that_differs_between_groups_does_not_leak():
    rng = np.random.default_rng(0)
    labels, groups = np.arange(400) % 2, np.arange(400) // 80
    patterns = rng.normal(size=(400, 10)) + 10 * np.eye(10)[2 * groups + labels]
    assert decode(patterns, labels[None], groups)[0] < 0.6
    assert decode(patterns, labels[None], np.arange(400) // 2 % 5)[0] > 0.95


def test_a_fold_without_a_class_is_left_out_and_logged(caplog):
    labels, groups = np.array([0, 1] * 6 + [0] * 4), np.arange(16) // 4
    patterns = 5.0 * labels[:, None]
    patterns[groups == 3] = -1
    both = np.array([labels, np.zeros_like(labels)])
    np.testing.assert_equal(decode(patterns, both, groups), [1.0, np.nan])
    assert "Fold 3 lacks a class: 2 scores" in caplog.text


def test_unequal_lengths_are_refused_with_the_shapes():
    patterns, labels, groups = balanced(2)
    with pytest.raises(ValueError, match=r"\(25, 120\).*\(120,\)"):
        decode(patterns.T, labels[None], groups)


@given(st.lists(st.integers(-1, 3), min_size=1, max_size=40).map(np.array))
def test_undersampling_is_balanced_and_reaches_every_trial(labels):
    chosen = undersample(labels, 600, np.random.default_rng(0))
    classes, counts = np.unique(labels[labels >= 0], return_counts=True)
    for label in classes:
        assert (chosen[:, labels == label].sum(axis=1) == counts.min()).all()
    assert (chosen.any(axis=0) == (labels >= 0)).all()
