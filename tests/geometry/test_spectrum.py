import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn.decomposition import PCA

from taskgeom.geometry.spectrum import effective_rank, participation_ratio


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
    assert effective_rank(stack) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("patterns", "rank"), [(np.eye(8), 7), (np.full((5, 3), 0.1), 0), (np.zeros((5, 3)), 0)]
)
def test_effective_rank_of_a_simplex_and_of_a_point(patterns, rank):
    assert effective_rank(patterns) == pytest.approx(rank)
