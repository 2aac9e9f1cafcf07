"""Fits to many trials, where a matrix of all trials by all trials costs too much time or memory.

Only the trials near a margin decide a fit, and they are seldom many more than the features. They
make a working set, while the others' coefficients rest on their bounds. Where trials outnumber the
features, ADMM finds that set. SMO then solves it, or if that takes long, the interior-point method.
Any trial that turns out to rest on the wrong bound joins the set, and it is solved again.

Matrix products are in single precision, and only steer. The margins that decide are in double.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import DTypeLike

from taskgeom.compiled import Array, kernel
from taskgeom.geometry.svm.admm import locate_margins
from taskgeom.geometry.svm.interior import interior_point_in_trials
from taskgeom.geometry.svm.optimality import verified_intercepts
from taskgeom.geometry.svm.smo import smo
from taskgeom.geometry.svm.symmetric import Symmetric

# These settings change how long a fit takes, and not its result.
TALL = 1.3  # trials per feature, above which ADMM pays
APART = 6  # SDs between two classes, at which few trials lie on the margins
LEAST_TRIALS = 100  # of a working set
MOST_TRIALS = 2000  # of a working set, beyond two for each feature. More are ties on a margin.
MAX_WORKING_SETS = 20
SMO_SWEEPS = 30  # steps per trial, after which the interior-point method takes over
CROWDED = 0.9  # trials on the margins per feature, at which SMO is not worth trying
SMO_RUNS = 3
COLUMNS = 1024  # features that are copied at once


def fit_large(points: Array, y: Array, c: float, tolerance: float) -> tuple[Array, Array]:
    """Return the coefficients at C = 1 and the intercepts, which are NaN where a fit failed.

    ``points`` are (trials, features), and centred if in single precision. ``y`` is (fits, trials).
    """
    b, working, single = np.zeros(y.shape), y != 0, points
    if points.dtype != np.float32:
        single = np.subtract(points, points.mean(axis=0), out=np.empty(points.shape, np.float32))
    if len(points) > TALL * points.shape[1]:
        working = _nearest_if_apart(single, y)
        if not working.any():
            b, working = locate_margins(single, y, c)
    longest, intercepts = c * float(np.vecdot(points, points).max()), np.empty(len(y))
    for f in range(len(y)):
        smo_suits = np.count_nonzero(b[f] % 1) < CROWDED * points.shape[1]
        fit = _Fit(points, single, y[f], b[f], c, longest, tolerance, smo_suits)
        intercepts[f] = fit.solve(working[f])
    return b, intercepts


def _nearest_if_apart(points: Array, y: Array) -> Array:
    """Mark the trials nearest to the other class, if the classes lie far apart in every fit."""
    nearest = np.zeros(y.shape, dtype=bool)
    for f, signs in enumerate(y):
        heights, apart = heights_of(points, signs)
        if not apart:
            return np.zeros_like(nearest)
        size = max(LEAST_TRIALS, points.shape[1] // 2) // 2
        for side in (1, -1):
            members = np.flatnonzero(signs == side)
            nearest[f, members[(side * heights[members]).argsort()[:size]]] = True
    return nearest


@dataclass
class _Fit:
    """One fit, whose coefficients ``b`` change in place."""

    points: Array
    steering: Array  # the points that its Gram matrices are made of
    y: Array
    b: Array
    c: float
    longest: float
    tolerance: float
    smo_suits: bool
    dtype: DTypeLike = np.float32

    def solve(self, working: Array) -> float:
        """Solve one working set after another, and return the intercept or NaN."""
        y, b, every = self.y, self.b, np.arange(len(self.y))
        for _ in range(MAX_WORKING_SETS):
            rows = np.flatnonzero(working)
            if len(rows) > 2 * self.points.shape[1] + MOST_TRIALS:
                break
            intercept = self._solve_rows(rows)
            if np.isnan(intercept):
                if self.dtype == np.float64:
                    break
                self.steering, self.dtype = self.points, np.float64
                continue
            projections = self._project(every, 0, b)
            (verified,) = verified_intercepts(
                *(y[None], b[None], projections[None], np.array([intercept])),
                *(self.longest, self.tolerance),
            )
            if not np.isnan(verified):
                return float(verified)
            # How far each resting trial is on the right side of its margin.
            resting = np.flatnonzero(~working & (y != 0))
            slack = ((y * (projections + intercept) - 1) * np.where(b == 0, 1, -1))[resting]
            if not (wrong := np.count_nonzero(slack < 0)):
                break
            working[resting[slack.argsort()[: min(2 * wrong + LEAST_TRIALS, len(rows))]]] = True
        return np.nan

    def _solve_rows(self, rows: Array) -> float:
        starts = range(0, self.points.shape[1], COLUMNS)
        parts = (
            self.steering[rows, at : at + COLUMNS].astype(self.dtype, copy=False) for at in starts
        )
        gram, y, b = Symmetric(parts, len(rows), self.c, self.dtype), self.y[rows], self.b[rows]
        self.b[rows] = 0
        rest, others = self.b.sum(), weighted_sum(self.points, np.arange(len(self.b)), self.b)
        project = partial(self._project, rows, others)
        intercept = self._by_smo(gram, project, y, b, rest) if self.smo_suits else np.nan
        if np.isnan(intercept):
            self.smo_suits = False
            intercept = interior_point_in_trials(gram, project, y, b, rest, self.tolerance)
        self.b[rows] = b
        return intercept

    def _by_smo(
        self, gram: Symmetric, project: Callable[[Array], Array], y: Array, b: Array, rest: float
    ) -> float:
        """The rounded matrix leaves an error, which a further run from exact residuals removes."""
        enough, steps, exact = self.tolerance / 4, SMO_SWEEPS * len(y), y - project(b)
        for _ in range(SMO_RUNS):
            residuals = exact[None]
            (intercept,), (gap,) = smo(
                gram.matrix, y[None], b[None], residuals, rest, enough, steps
            )
            if gap > enough or abs(b.sum() + rest) > 1e-9:
                break
            if np.abs((exact := y - project(b)) - residuals).max() <= enough:
                return float(intercept)
        return np.nan

    def _project(self, rows: Array, others: Array | float, coefficients: Array) -> Array:
        """Return some trials' exact decision values, given the weights that the others add."""
        weights = others + weighted_sum(self.points, rows, coefficients)
        return _products(self.points, rows, self.c * weights)


@kernel
def heights_of(points: Array, signs: Array) -> tuple[Array, bool]:
    """Project trials on the line between the classes' means, and say if those lie APART on it."""
    n, counts, sums, squares = len(signs), np.zeros(3), np.zeros(3), np.zeros(3)
    rows, contrast = np.arange(n), np.empty(n)
    for i in range(n):
        counts[int(signs[i])] += 1  # the last place is that of -1
    for i in range(n):
        contrast[i] = signs[i] / counts[int(signs[i])]
    heights = _products(points, rows, weighted_sum(points, rows, contrast))
    for i in range(n):
        side = int(signs[i])
        sums[side] += heights[i] / counts[side]
        squares[side] += heights[i] * heights[i] / counts[side]
    variance = (squares[1] - sums[1] ** 2 + squares[-1] - sums[-1] ** 2) / 2
    return heights, (sums[1] - sums[-1]) ** 2 > APART**2 * variance


@kernel
def weighted_sum(points: Array, rows: Array, coefficients: Array) -> Array:
    """Return ``coefficients @ points[rows]`` in double precision, without a copy of the points."""
    weights = np.zeros(points.shape[1])
    for i, row in enumerate(rows):
        coefficient, point = coefficients[i], points[row]
        if coefficient != 0:
            for k in range(len(weights)):
                weights[k] += coefficient * point[k]
    return weights


@kernel
def _products(points: Array, rows: Array, weights: Array) -> Array:
    """Return ``points[rows] @ weights`` in the same way."""
    products = np.empty(len(rows))
    for i, row in enumerate(rows):
        total, point = 0.0, points[row]
        for k in range(len(weights)):
            total += point[k] * weights[k]
        products[i] = total
    return products
