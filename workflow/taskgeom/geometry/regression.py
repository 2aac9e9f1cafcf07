"""How well a continuous variable can be read from patterns, by ridge regression.

The variable is centred within each cell of each fold. So neither a factor that it goes with nor a
group's baseline can pass for its code. Each function returns a correlation per labelling.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from taskgeom.geometry.balance import combine
from taskgeom.geometry.dataset import ROUNDING, Dataset, Labels, Patterns, Values, class_means

PENALTIES = np.logspace(-3, 3, 13)  # times the patterns' mean squared length

Mask = NDArray[np.bool_]


def regression(data: Dataset, variable: str) -> Values:
    """Correlate the truth with its prediction in each held-out fold, and average over the folds."""
    return _correlation(data, variable, [(data.design.trained, data.design.tested)])


def regression_across(data: Dataset, variable: str) -> Values:
    """Do the same in each cell, after training in the other cells. That is CCGP's question."""
    cells = data.design.cells
    return _correlation(data, variable, [(cells != c, cells == c) for c in np.unique(cells)])


def centred_within(values: Values, parts: Labels) -> Values:
    """Take each part's mean from (..., trials). What is left of a constant is exactly 0."""
    rows = np.atleast_2d(values)
    left = rows - class_means(rows.T, parts, parts.max() + 1)[parts].T
    left[np.abs(left) <= ROUNDING**2 * np.abs(rows).max()] = 0
    return np.asarray(left.reshape(values.shape))


def _correlation(data: Dataset, variable: str, splits: Iterable[tuple[Mask, Mask]]) -> Values:
    """Each fold of each split counts by its degrees of freedom."""
    parts = combine(data.folds, data.design.cells)
    truths = centred_within(data.values(variable), parts)
    total, weight = np.zeros((2, len(truths)))
    for trained, tested in splits:
        for fold in np.unique(data.folds[tested]):
            held_out = data.folds == fold
            near = maximum_filter1d(held_out, 2 * data.design.gap + 1)
            train, test = trained & ~near, tested & held_out
            if not (truths[:, train].any() and truths[:, test].any()):
                continue
            guesses = ridge(data.patterns[train], truths[:, train], data.patterns[test])
            guesses, truth = centred_within(guesses, parts[test]), truths[:, test]
            lengths = np.linalg.norm(guesses, axis=1) * np.linalg.norm(truth, axis=1)
            freedom = test.sum() - len(np.unique(parts[test]))
            total += freedom * np.vecdot(guesses, truth) / np.where(lengths > 0, lengths, np.inf)
            weight += freedom
    return np.asarray(total / np.where(weight > 0, weight, np.nan))


def ridge(train: Patterns, targets: Values, test: Patterns) -> Values:
    """Predict (labellings, test trials) from ``targets`` (labellings, trials), with an intercept.

    Each labelling takes the one of PENALTIES that predicts best when each training trial is left
    out in turn, as in scikit-learn's RidgeCV. All of them share one decomposition.
    """
    centre, level = train.mean(axis=0), targets.mean(axis=1, keepdims=True)
    train, test, targets = train - centre, test - centre, targets - level
    wide = len(train) < train.shape[1]
    squares, vectors = np.linalg.eigh(train @ train.T if wide else train.T @ train)
    real = squares > ROUNDING**2 * squares[-1]
    squares, vectors = squares[real], vectors[:, real]
    if wide:
        basis, reach = vectors, test @ train.T @ vectors
    else:
        basis, reach = train @ vectors / np.sqrt(squares), test @ vectors * np.sqrt(squares)
    along, penalties = targets @ basis, PENALTIES * squares.sum() / len(train)
    shares = squares / (squares + penalties[:, None])
    unexplained = 1 - 1 / len(train) - shares @ (basis**2).T  # 1 less each trial's leverage
    errors = [
        (((targets - along * share @ basis.T) / free) ** 2).sum(axis=1)
        for share, free in zip(shares, unexplained, strict=True)
    ]
    best = penalties[np.argmin(errors, axis=0), None]
    return np.asarray(level + along / (squares + best) @ reach.T)
