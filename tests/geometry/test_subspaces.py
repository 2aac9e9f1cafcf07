import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

from taskgeom.geometry.subspaces import principal_subspace, smallest_angle


@given(rows=st.integers(3, 30), seed=st.integers(0, 99))
def test_the_subspace_is_that_of_scikit_learns_pca(rows, seed):
    rng = np.random.default_rng(seed)
    patterns = rng.normal(size=(rows, 10)) * np.arange(1, 11) + 7
    ours, theirs = principal_subspace(patterns, 0.9), PCA(0.9).fit(patterns).components_.T
    np.testing.assert_allclose(ours @ ours.T, theirs @ theirs.T, atol=1e-8)


@given(degrees=st.floats(1, 89))
def test_a_planted_angle_comes_back(degrees):
    axes, turn = np.eye(4), np.radians(degrees)
    tilted = np.array([np.cos(turn) * axes[0] + np.sin(turn) * axes[2], axes[3]]).T
    assert smallest_angle(axes[:, :2], tilted) == pytest.approx(degrees)


def test_patterns_that_do_not_vary_have_no_angle_unless_left_uncentred():
    patterns = np.ones((5, 3))
    assert np.isnan(smallest_angle(principal_subspace(patterns, 0.9), np.eye(3)))
    assert principal_subspace(patterns, 0.9, centre=False).shape == (3, 1)
