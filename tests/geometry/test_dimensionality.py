import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn.decomposition import PCA

from taskgeom.geometry.dimensionality import dimensionality, principal_subspace, smallest_angle
from tests.plain.designs import dataset


def participation_ratio(patterns, centre=True):
    return dimensionality(dataset(patterns), centre=centre, squared=False).participation_ratio


def test_closed_forms():
    assert participation_ratio(np.diag([3.0, 1.0]), centre=False) == pytest.approx(16 / 10)
    assert participation_ratio(np.eye(7)) == pytest.approx(6)  # a simplex


@given(rows=st.integers(2, 60), columns=st.integers(1, 60), seed=st.integers(0, 99))
def test_matches_the_svd_wherever_the_patterns_are_moved(rows, columns, seed):
    rng = np.random.default_rng(seed)
    patterns = rng.normal(size=(rows, columns)) * rng.lognormal(size=columns)
    s = np.linalg.svd(patterns - patterns.mean(axis=0), compute_uv=False)
    assert participation_ratio(7 * patterns + 3) == pytest.approx(s.sum() ** 2 / (s**2).sum())


def test_rounding_noise_has_no_dimensions():
    rng = np.random.default_rng(0)
    assert participation_ratio(rng.random(128) * (1 + 1e-7 * rng.normal(size=(256, 128)))) == 0


@pytest.mark.parametrize("shape", [(4, 12, 50), (4, 50, 12)])
def test_effective_rank_is_the_entropy_of_pcas_variances(shape):
    stack = 9 + np.random.default_rng(0).normal(size=shape) * np.arange(shape[-1])
    expected = [np.exp(entropy(PCA().fit(patterns).explained_variance_)) for patterns in stack]
    draws = np.arange(shape[0] * shape[1]).reshape(shape[:2])
    ours = dimensionality(dataset(np.vstack(stack)), subsets=draws)
    assert ours.effective_rank == pytest.approx(expected)


@pytest.mark.parametrize(
    ("patterns", "rank"), [(np.eye(8), 7), (np.full((5, 3), 0.1), 0), (np.zeros((5, 3)), 0)]
)
def test_effective_rank_of_a_simplex_and_of_a_point(patterns, rank):
    assert dimensionality(dataset(patterns)).effective_rank == pytest.approx(rank)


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
    a, b = np.indices((3, 3)).reshape(2, -1)
    corners = np.array([[0, 0], [1, 0], [0, 1]])
    data = dataset(corners[a] @ axes[:2] + corners[b] @ tilted.T, a=a, b=b)
    assert smallest_angle(data, "a", "b", 0.9) == (pytest.approx(degrees), (2, 2))


def test_patterns_that_do_not_vary_have_no_angle_unless_left_uncentred():
    patterns = np.ones((5, 3))
    data = dataset(patterns, a=np.arange(5) % 2, b=np.arange(5) % 3)
    assert np.isnan(smallest_angle(data, "a", "b", 0.9).degrees)
    assert principal_subspace(patterns, 0.9, centre=False).shape == (3, 1)
