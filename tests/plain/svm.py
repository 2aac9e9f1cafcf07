"""One scikit-learn SVC per fit, and data of the kind that the fMRI protocol gives it."""

import numpy as np
from scipy.optimize import linprog
from sklearn.svm import SVC

from taskgeom.geometry.balance import undersample
from taskgeom.geometry.dichotomies import list_dichotomies
from taskgeom.geometry.svm.solver import svm_for
from taskgeom.pfc.bold.simulated import spatial_noise


def make_fold(voxels, rounds, seed=0, trials=160, test_trials=40):
    """Return training patterns, the signs of 31 x rounds fits, and test patterns.

    The noise is smooth and the signal weak. That is the hard case: many decisions are close.
    """
    rng = np.random.default_rng(seed)
    side = int(np.ceil(voxels ** (1 / 3)))
    inside = (np.arange(side**3) < voxels).reshape(side, side, side)
    cells = rng.integers(6, size=trials + test_trials)
    codes = spatial_noise(6, inside, 3.0, rng) / np.sqrt(voxels)
    patterns = spatial_noise(len(cells), inside, 3.0, rng) + codes[cells]
    labels = list_dichotomies({"goal": 3, "uncertainty": 2}).sides[:, cells[:trials]]
    signs = np.vstack([undersample(row, rounds, rng) * (2 * row - 1) for row in labels])
    return patterns[:trials], signs.astype(np.int8), patterns[trials:]


def svc_decisions(train, signs, test, **settings):
    svc = SVC(kernel="linear", **settings)
    return np.array([svc.fit(train[y != 0], y[y != 0]).decision_function(test) for y in signs])


def least_hinge_loss(patterns, y):
    """Solve the linear program over the weights, the intercept and each trial's loss."""
    trials, features = patterns.shape
    margins = np.column_stack([y[:, None] * patterns, y, np.eye(trials)])
    cost = [0] * (features + 1) + [1] * trials
    bounds = [(None, None)] * (features + 1) + [(0, None)] * trials
    return linprog(cost, A_ub=-margins, b_ub=-np.ones(trials), bounds=bounds).fun


def our_decisions(train, signs, test, **settings):
    return svm_for(train, signs, len(test), **settings)(test)


def two_classes(trials, features, code):
    """Return unit noise and labels. The means lie 1.1 SDs apart if weak, and 8 if strong."""
    y, patterns = np.arange(trials) % 2, np.random.default_rng(0).normal(size=(trials, features))
    coding, distance = (5, 0.5 * np.sqrt(5)) if code == "weak" else (features // 5, 8)
    patterns[:, :coding] += distance / np.sqrt(coding) * y[:, None]
    return patterns, y
