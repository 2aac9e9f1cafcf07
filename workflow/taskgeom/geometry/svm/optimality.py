"""The check of an SVM's answer, by the margins that it gives and not by how it was found."""

import numpy as np

from taskgeom.compiled import Array, kernel

EPSILON = float(np.finfo(np.float64).eps)
GAP = 1e-3  # the duality gap that passes, as a share of the tolerance times the sum of the alphas


@kernel
def verified_intercepts(
    y: Array,
    coefficients: Array,
    projections: Array,
    intercepts: Array,
    longest: float,
    tolerance: float,
) -> Array:
    """Return the intercept of each fit that is optimal at C = 1, and NaN for the others.

    ``y``, ``coefficients`` and ``projections`` are (fits, trials). A projection is a decision value
    without the intercept. ``longest`` is the largest squared length of a pattern. A fit is optimal
    if its duality gap closes once each margin may be off by the ``tolerance``.
    """
    verified = np.empty(len(y))
    for f in range(len(y)):
        # A margin is a sum whose terms cancel. With long patterns, rounding is all that is left.
        precise = EPSILON * longest * np.abs(coefficients[f]).sum() < tolerance
        if precise and closes(y[f], coefficients[f], projections[f], intercepts[f], 0.0, tolerance):
            verified[f] = middle_intercept(y[f], projections[f], intercepts[f], tolerance)
        else:
            verified[f] = np.nan
    return verified


@kernel
def closes(
    y: Array,
    coefficients: Array,
    projections: Array,
    intercept: float,
    rest: float,
    tolerance: float,
) -> bool:
    """Say whether one fit's duality gap closes. ``rest`` is the sum of any other coefficients."""
    gap, alphas, imbalance = 0.0, 0.0, rest
    for i in range(len(y)):
        alpha, margin = abs(coefficients[i]), y[i] * (projections[i] + intercept)
        beyond, short = margin - 1 - tolerance, 1 - margin - tolerance
        gap += alpha * beyond if beyond > 0 else 0.0
        gap += (abs(y[i]) - alpha) * short if short > 0 else 0.0
        alphas += alpha
        imbalance += coefficients[i]
    return gap + abs(imbalance) < GAP * tolerance * alphas and not np.isnan(intercept)


@kernel
def middle_intercept(y: Array, projections: Array, intercept: float, tolerance: float) -> float:
    """Return the middle of the optimal intercepts, to within the ``tolerance``, given one of them.

    Where no trial lies on a margin, a whole interval is optimal, and rounding would decide where in
    it a method ends. libsvm takes the middle too.
    """
    for probe in (intercept - tolerance, intercept + tolerance):
        slope = 0.0  # of the hinge loss, which has a kink where a trial crosses its margin
        for i in range(len(y)):
            slope -= y[i] if y[i] * (projections[i] + probe) < 1 else 0.0
        if slope != 0:
            continue
        below, above = -np.inf, np.inf
        for i in range(len(y)):
            if y[i] == 0:
                continue
            kink, inside = y[i] - projections[i], y[i] * (projections[i] + probe) < 1
            if inside == (y[i] > 0):
                above = min(above, kink)
            else:
                below = max(below, kink)
        if abs((below + above) / 2 - intercept) > tolerance:
            return (below + above) / 2
    return intercept
