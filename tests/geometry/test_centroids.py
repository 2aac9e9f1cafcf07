import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.model_selection import StratifiedKFold

from taskgeom.geometry.centroids import NearestCentroid
from taskgeom.geometry.dataset import class_means
from taskgeom.geometry.decoding import ccgp, decoding
from taskgeom.geometry.folds import stratified_folds
from tests.plain.designs import dataset


@pytest.mark.parametrize("distance", ["correlation", "euclidean"])
@given(n_classes=st.integers(2, 6), n_folds=st.integers(2, 5), seed=st.integers(0, 99))
def test_decoding_matches_a_loop_over_pandas_and_scipy(distance, n_classes, n_folds, seed):
    rng = np.random.default_rng(seed)
    labels = np.repeat(3 * np.arange(n_classes), rng.integers(5, 15, n_classes))
    patterns = rng.normal(size=(len(labels), 8)) + 0.6 * rng.normal(size=(18, 8))[labels] + 2
    folds = stratified_folds(labels, n_folds, rng)
    correct = 0
    for fold in range(n_folds):
        test = folds == fold
        means = pd.DataFrame(patterns[~test]).groupby(labels[~test]).mean()
        np.testing.assert_allclose(
            class_means(patterns[~test], labels[~test], 18)[means.index], means
        )
        nearest = cdist(patterns[test], means, distance).argmin(axis=1)
        correct += np.sum(means.index[nearest] == labels[test])
    accuracy = decoding(dataset(patterns, folds, a=labels), "a", NearestCentroid(distance)).item()
    assert accuracy == pytest.approx(correct / len(labels))
    counts = pd.crosstab(labels, folds)
    assert (counts.max(axis=1) - counts.min(axis=1) <= 1).all()


@given(n_classes=st.integers(2, 6), n_folds=st.integers(2, 5), seed=st.integers(0, 99))
def test_consecutive_folds_are_scikit_learns_default(n_classes, n_folds, seed):
    rng = np.random.default_rng(seed)
    drawn = rng.permutation(np.repeat(np.arange(n_classes), rng.integers(5, 15, n_classes)))
    labels, _ = pd.factorize(drawn)
    folds = stratified_folds(labels, n_folds, None)
    for fold, (_, test) in enumerate(StratifiedKFold(n_folds).split(labels, labels)):
        assert np.flatnonzero(folds == fold).tolist() == test.tolist()


def test_it_serves_ccgp_as_the_svm_does():
    a, b, folds = np.indices((2, 2, 3)).reshape(3, -1)
    for code, expected in ((a, 1), (a ^ b, 0)):
        data = dataset(np.column_stack([code, 0.1 * b]), folds, a=a, b=b)
        across, within = ccgp(data, "a", NearestCentroid("euclidean"))
        assert np.append(across, within).tolist() == [expected, 1, 1]
