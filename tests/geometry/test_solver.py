import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from taskgeom.errors import ConvergenceError
from taskgeom.geometry.svm import solver
from tests.plain.svm import make_fold, our_decisions, svc_decisions


@pytest.mark.parametrize("voxels", [700, 120, 45])
def test_predictions_agree_with_scikit_learn(voxels):
    fold = make_fold(voxels, rounds=10, test_trials=200)
    assert np.mean((our_decisions(*fold) > 0) == (svc_decisions(*fold) > 0)) >= 0.999


@pytest.mark.parametrize("c", [1e-4, 0.01, 10.0])
def test_decision_values_agree_at_any_c(c):
    fold = make_fold(60, rounds=1, trials=80)
    ours = our_decisions(*fold, c=c, tolerance=1e-7)
    assert_allclose(ours, svc_decisions(*fold, C=c, tol=1e-7), atol=1e-3)


@pytest.mark.parametrize("c", [0.01, 1.0])
def test_many_trials_of_few_features_agree_too(c):
    train, signs, test = make_fold(20, rounds=1, trials=1200)
    fold = (train + 3, signs[::8], test + 3)
    ours = our_decisions(*fold, c=c, tolerance=1e-6)
    assert_allclose(ours, svc_decisions(*fold, C=c, tol=1e-6), atol=0.003)


def test_two_points_have_their_bisector_as_boundary():
    train, signs = np.array([[1.0, 5.0], [3.0, 5.0]]), np.array([[-1, 1]], dtype=np.int8)
    assert_allclose(our_decisions(train, signs, np.array([[2.0, 0], [5, 9]])), [[0, 3]], atol=1e-3)


@given(
    trials=st.integers(4, 40),
    features=st.integers(1, 60),
    scale=st.sampled_from([0.0, 0.01, 1.0, 5.0]),
    offset=st.sampled_from([0.0, 100.0]),
    seed=st.integers(0, 999),
    route=st.sampled_from(["tall", "gram", "few"]),
)
def test_the_duality_gap_closes(trials, features, scale, offset, seed, route):
    rng = np.random.default_rng(seed)
    # Drawing with replacement repeats trials, at times under opposite labels.
    patterns = (
        offset + scale * rng.normal(size=(trials, features))[rng.integers(trials, size=trials)]
    )
    signs = rng.integers(-1, 2, (5, trials)).astype(np.int8)
    signs[:, :2] = 1, -1
    if route == "few":
        stacked = solver._fit_few(patterns[None], signs.astype(np.float32), 1.0, solver.TOLERANCE)
        fits = [own[0] for own in stacked]
    else:
        fits = getattr(solver, f"_{route}_fitter")(patterns, 1.0, solver.TOLERANCE)(signs)
    for y, b, intercept in zip(signs, *fits, strict=True):
        w = b @ patterns
        primal = w @ w / 2 + np.maximum(0, 1 - y * (patterns @ w + intercept))[y != 0].sum()
        assert abs(b.sum()) < 1e-6
        assert ((y * b >= -1e-12) & (np.abs(b) <= np.abs(y) + 1e-12)).all()
        assert primal - (y @ b - w @ w / 2) < 1e-3 * trials


def test_bad_problems_are_refused():
    with pytest.raises(ValueError, match="both classes"):
        our_decisions(np.eye(3), np.array([[1, 1, 0]], dtype=np.int8), np.eye(3))
    with pytest.raises(ValueError, match="NaN"):
        our_decisions(np.full((2, 2), np.nan), np.array([[1, -1]], dtype=np.int8), np.eye(2))


@pytest.mark.parametrize("trials", [160, 1200])
def test_the_interior_point_method_finishes_what_smo_leaves(monkeypatch, trials):
    monkeypatch.setattr(solver, "MAX_SMO_STEPS", 1)
    monkeypatch.setattr(solver, "MAX_WORKING_SETS", 1)
    train, signs, test = make_fold(20, rounds=1, trials=trials)
    fold = (train + 3, signs[::16], test + 3)
    assert_allclose(
        our_decisions(*fold, tolerance=1e-14), svc_decisions(*fold, tol=1e-6), atol=0.003
    )


@pytest.mark.parametrize(("trials", "features"), [(72, 30), (72, 5), (900, 10)])
@pytest.mark.parametrize("sd", [100, 10_000])
def test_large_features_reach_the_least_hinge_loss(trials, features, sd):
    """Their weights cost almost nothing, so that a linear program gives the optimum."""
    rng = np.random.default_rng(0)
    unit, y = rng.normal(size=(trials, features)), np.resize([1, -1], trials).astype(np.int8)
    loss = np.maximum(0, 1 - y * our_decisions(sd * (unit + 5), y[None], sd * (unit + 5))).sum()
    margins = np.column_stack([y[:, None] * unit, y, np.eye(trials)])
    cost, bounds = [0] * (features + 1) + [1] * trials, [(None, None)] * (features + 1)
    least = linprog(cost, -margins, -np.ones(trials), bounds=bounds + [(0, None)] * trials).fun
    assert loss == pytest.approx(least, abs=0.05)


def test_a_fit_that_does_not_converge_is_reported(monkeypatch):
    monkeypatch.setattr(solver, "MAX_SMO_STEPS", 1)
    monkeypatch.setattr(solver, "MAX_NEWTON_STEPS", 1)
    with pytest.raises(ConvergenceError, match=r"did not converge\. Standardise the patterns\.$"):
        our_decisions(*make_fold(45, rounds=1), tolerance=1e-14)
