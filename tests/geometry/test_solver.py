import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from taskgeom import SVM
from taskgeom.errors import ConvergenceError
from taskgeom.geometry.svm import large, solver
from taskgeom.geometry.svm.optimality import verified_intercepts
from tests.plain.svm import least_hinge_loss, make_fold, our_decisions, svc_decisions, two_classes

ROUTES = ["few", "many", "large"]


def fit_by(route, patterns, signs, c=1.0):
    """Return coefficients, weights and intercepts by one route, whatever the problem's size."""
    stack, y = patterns[None], signs.astype(np.float32)
    if route == "few":
        duals = solver._fit_few(stack, y, c, solver.TOLERANCE)
    else:
        layer = getattr(solver, f"_fit_{route}")(stack[0], y, c, solver.TOLERANCE)
        duals = solver.Duals(layer.coefficients[None], layer.intercepts[None])
    fits = solver._complete(duals, stack, y, c)
    return fits.coefficients[0], fits.weights(stack)[0], fits.intercepts[0]


def decide_by(route, patterns, y, c):
    _, (weights,), (intercept,) = fit_by(route, patterns, y[None], c)
    return patterns @ weights + intercept


def awkward_problem(seed):
    """Return patterns of about unit scale, and signs. Many trials are repeated or tied."""
    rng = np.random.default_rng(seed)
    trials, features = rng.choice([5, 12, 30, 72]), rng.choice([1, 2, 5, 30, 90])
    normal = rng.normal(size=(trials, features))
    kinds = [
        normal,
        normal[rng.integers(trials, size=trials)],  # at times under opposite labels
        rng.poisson(0.4, normal.shape).astype(float),
        normal[:, :2] @ rng.normal(size=(min(features, 2), features)),  # of low rank
    ]
    y = rng.choice([-1, 1], trials).astype(np.int8)
    y[:2] = 1, -1
    return kinds[seed % len(kinds)], y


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
    route=st.sampled_from(ROUTES),
)
def test_the_duality_gap_closes(trials, features, scale, offset, seed, route):
    rng = np.random.default_rng(seed)
    # Drawing with replacement repeats trials, at times under opposite labels.
    patterns = (
        offset + scale * rng.normal(size=(trials, features))[rng.integers(trials, size=trials)]
    )
    signs = rng.integers(-1, 2, (5, trials)).astype(np.int8)
    signs[:, :2] = 1, -1
    coefficients, _, intercepts = fit_by(route, patterns, signs)
    for y, b, intercept in zip(signs, coefficients, intercepts, strict=True):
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
    monkeypatch.setattr(large, "SMO_SWEEPS", 1)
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
    assert loss == pytest.approx(least_hinge_loss(unit, y), abs=0.05)


@pytest.mark.parametrize(("sd", "c"), [(1e4, 1.0), (100, 1e4), (1e4, 1e4)])
def test_every_route_reaches_the_least_hinge_loss_of_awkward_problems(sd, c):
    for seed in range(60):
        unit, y = awkward_problem(seed)
        least = least_hinge_loss(unit, y)
        for route in ROUTES:
            loss = np.maximum(0, 1 - y * decide_by(route, sd * (unit + 5), y, c)).sum()
            assert loss == pytest.approx(least, abs=0.05), (seed, route)


@pytest.mark.parametrize("sd", [0.01, 1, 100, 1e4])
@pytest.mark.parametrize("c", [1e-4, 1.0, 100.0])
def test_the_answer_depends_on_neither_the_route_nor_the_order_of_sums(sd, c):
    """Reversing the trials and features changes how every sum rounds, as a processor would."""
    for seed in range(40):
        unit, y = awkward_problem(seed)
        patterns = sd * (unit + 5)
        expected = decide_by("many", patterns[::-1, ::-1].copy(), y[::-1].copy(), c)[::-1]
        for route in ROUTES:
            error = np.abs(decide_by(route, patterns, y, c) - expected).max()
            assert error < 0.03 * max(1, np.abs(expected).max()), (seed, route)


@pytest.mark.parametrize("route", ROUTES)
def test_with_no_trial_on_a_margin_the_intercept_is_the_middle_of_its_range(route):
    """At a small C, balanced classes lie inside the margins, and so every alpha is C."""
    y, c = np.resize([1, -1], 40).astype(np.int8), 1e-4
    for seed in range(100):
        patterns = 3 * np.random.default_rng(seed).exponential(size=(40, 3))
        projections = patterns @ (c * y @ patterns)
        lowest, highest = -1 - projections[y < 0].min(), 1 - projections[y > 0].max()
        assert highest - lowest > 1
        expected = projections + (lowest + highest) / 2
        assert_allclose(decide_by(route, patterns, y, c), expected, atol=1e-3, err_msg=str(seed))


@pytest.mark.parametrize("fits", [2, 31])
@pytest.mark.parametrize("offset", [1e4, 1e8])
def test_an_offset_changes_no_decision(fits, offset):
    train, signs, test = make_fold(120, rounds=1)
    ours = our_decisions(train + offset, signs[:fits], test + offset)
    assert_allclose(ours, svc_decisions(train, signs[:fits], test, tol=1e-6), atol=0.01)


def test_weights_stay_exact_where_the_coefficients_would_lose_them():
    rng = np.random.default_rng(0)
    unit, y = rng.normal(size=(72, 30)), np.resize([1, -1], 72).astype(np.int8)
    patterns = 1e4 * (unit + 5)
    by_estimator = SVM(C=1e6).fit(patterns, y).decision_function(patterns)
    for decisions in (by_estimator, our_decisions(patterns, y[None], patterns, c=1e6)):
        loss = np.maximum(0, 1 - y * decisions).sum()
        assert loss == pytest.approx(least_hinge_loss(unit, y), abs=1e-3)


@pytest.mark.parametrize(
    ("coefficients", "intercept", "longest", "expected"),
    [
        ([-0.5, 0.5], -2.0, 9.0, -2.0),
        ([-0.5, 0.5], -1.99, 9.0, np.nan),
        ([-0.6, 0.6], -2.4, 9.0, np.nan),  # the margins are too wide
        ([-0.2, 0.4], -2.0, 9.0, np.nan),  # the margins are right, but the sum is not 0
        ([-0.5, 0.5], np.nan, 9.0, np.nan),
        ([-0.5, 0.5], -2.0, 1e14, np.nan),
    ],
)
def test_only_the_optimum_passes_the_check(coefficients, intercept, longest, expected):
    points, y, b = np.array([1.0, 3.0]), np.array([[-1, 1]], np.float32), np.array([coefficients])
    projections = np.outer(b @ points, points)
    found = verified_intercepts(y, b, projections, np.array([intercept]), longest, 1e-3)
    assert_allclose(found, [expected])


def test_a_fit_that_does_not_converge_is_reported(monkeypatch):
    monkeypatch.setattr(solver, "MAX_SMO_STEPS", 1)
    monkeypatch.setattr(solver, "MAX_NEWTON_STEPS", 1)
    with pytest.raises(ConvergenceError, match=r"did not converge\. Standardise the patterns\.$"):
        our_decisions(*make_fold(45, rounds=1), tolerance=1e-14)


@pytest.mark.parametrize("code", ["weak", "strong"])
@pytest.mark.parametrize(("trials", "features"), [(900, 150), (600, 290), (520, 600)])
@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_a_large_fit_has_svcs_solution_without_a_second_try(trials, features, code, precision):
    patterns, y = two_classes(trials, features, code)
    patterns = (patterns - patterns.mean(axis=0)).astype(precision)
    signs = (2 * y[None] - 1).astype(np.int8)
    signs[0, :9] = 0
    fits = solver.fit(patterns[None], signs, 1.0)
    assert not fits.refitted
    ours = fits.weights(patterns[None])[0] @ patterns.T + fits.intercepts[0]
    assert_allclose(ours, svc_decisions(patterns, signs, patterns, tol=1e-6), atol=0.02)


@pytest.mark.parametrize("c", [0.01, 1.0])
def test_shared_inner_products_give_svcs_decisions(c):
    train, signs, test = make_fold(200, rounds=1, trials=60)
    both = np.vstack([test, train])
    found = solver.decide_by_products((both @ both.T)[None], 40 + np.arange(60), signs, c, 1e-3)
    assert_allclose(found[0, :, :40], svc_decisions(train, signs, test, C=c, tol=1e-6), atol=1e-3)


@pytest.mark.parametrize("voxels", [700, 45])
def test_a_rough_tolerance_changes_few_predictions(voxels):
    fold = make_fold(voxels, rounds=2, test_trials=200)
    rough = our_decisions(*fold, tolerance=solver.ROUGH)
    assert np.mean((rough > 0) == (svc_decisions(*fold) > 0)) >= 0.99
