from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from taskgeom.geometry.parallelism import parallelism
from tests.plain.designs import dataset

LEVEL, CONDITION = np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1])


def parallelism_score(patterns, level, condition):
    data = dataset(patterns, level=level, condition=condition)
    return parallelism(data, "level", vectors="pooled").score.item()


@given(levels=st.integers(2, 4), conditions=st.integers(3, 6), seed=st.integers(0, 99))
def test_matches_a_loop_when_cells_are_uneven_and_one_is_empty(levels, conditions, seed):
    rng = np.random.default_rng(seed)
    cells = np.repeat(
        np.arange(1, levels * conditions), rng.integers(1, 4, levels * conditions - 1)
    )
    level, condition = np.divmod(cells, conditions)
    patterns = rng.normal(size=(len(cells), 5)) + rng.normal(size=(levels, 5))[level]
    means = pd.DataFrame(patterns).groupby([level, condition]).mean()
    expected = [
        1 - pdist((means.loc[a] - means.loc[b]).dropna(), "cosine").mean()
        for a, b in combinations(range(levels), 2)
    ]
    assert parallelism_score(patterns, level, condition) == pytest.approx(np.mean(expected))


@pytest.mark.parametrize(("second", "score"), [([3, 0], 1), ([0, 1], 0), ([-1, 0], -1)])
def test_known_geometries(second, score):
    patterns = np.array([[0, 0], [1, 0], [5, 5], np.add([5, 5], second)], float)
    assert parallelism_score(patterns, LEVEL, CONDITION) == pytest.approx(score)


def test_rounding_noise_is_no_direction():
    assert parallelism_score(1 + 1e-8 * LEVEL[:, None] * np.ones(3), LEVEL, CONDITION) == 0


def test_a_level_that_never_varies_within_a_condition_has_no_score():
    assert np.isnan(parallelism_score(np.eye(4), CONDITION, CONDITION))


@given(seed=st.integers(0, 99))
def test_between_folds_no_cosine_takes_both_vectors_from_one_fold(seed):
    level, condition, fold = np.indices((2, 2, 3)).reshape(3, -1)
    patterns = np.random.default_rng(seed).normal(size=(12, 5))
    cosines = 1 - pdist(patterns[:6] - patterns[6:], "cosine")
    same_condition, same_fold = (pdist(labels[:6, None]) == 0 for labels in (condition, fold))
    ours = parallelism(dataset(patterns, fold, level=level, condition=condition), "level")
    expected = [cosines[~same_fold & ~same_condition].mean(), cosines[same_condition].mean()]
    assert np.ravel(ours) == pytest.approx(expected)
