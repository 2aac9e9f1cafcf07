import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from taskgeom.geometry.centroids import class_means, nearest_mean_decoding, stratified_folds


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
        np.testing.assert_allclose(class_means(patterns[~test], labels[~test]), means)
        nearest = cdist(patterns[test], means, distance).argmin(axis=1)
        correct += np.sum(means.index[nearest] == labels[test])
    accuracy = nearest_mean_decoding(patterns, labels, folds, distance)
    assert accuracy == pytest.approx(correct / len(labels))
    counts = pd.crosstab(labels, folds)
    assert (counts.max(axis=1) - counts.min(axis=1) <= 1).all()
