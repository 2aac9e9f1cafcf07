"""Patterns with the data's own noise and a simpler code: additive, or of one factor alone."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space

from taskgeom.geometry.balance import Labels
from taskgeom.geometry.dichotomies import additive_code

PIECE = 200  # trials that are rotated together, at a cost of their cube

Floats = NDArray[np.floating]


def simpler_models(levels: Mapping[str, int]) -> dict[str, Floats]:
    """Return the codes (cells, terms) ``additive`` and ``FACTOR only``, given numbers of levels."""
    code, ends = additive_code(list(levels.values())), np.cumsum(list(levels.values()))
    alone = zip(levels, np.split(code, ends[:-1], axis=1), strict=True)
    return {"additive": code} | {f"{name} only": own for name, own in alone}


def surrogate(patterns: Floats, model: Floats, groups: Labels, rng: np.random.Generator) -> Floats:
    """Keep what ``model`` (trials, terms) explains of (trials, features), and scramble the rest.

    In each group, a random rotation mixes the trials' residuals. Their covariance between features
    stays, and whatever else they coded turns into noise. If the model is true and the noise is
    Gaussian and independent between trials, the result is distributed just as the data is.
    """
    result = patterns.astype(np.float64)
    for group in np.unique(groups):
        trials = rng.permutation(np.flatnonzero(groups == group))
        for rows in np.array_split(trials, max(1, len(trials) // max(PIECE, 4 * model.shape[1]))):
            free = null_space(model[rows].T)
            rotation, triangle = np.linalg.qr(rng.standard_normal((free.shape[1],) * 2))
            rotation *= np.sign(triangle.diagonal())  # which makes all rotations equally likely
            residuals = free.T @ result[rows]
            result[rows] += free @ (rotation @ residuals - residuals)
    return result
