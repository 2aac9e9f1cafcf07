"""Representational similarity analysis by multiple regression."""

from collections.abc import Mapping

import numpy as np

from taskgeom.geometry.dataset import ROUNDING, Dataset, Values, centred


class SimilarityRegression:
    """Least squares of the cosine between two conditions on models (conditions, conditions).

    Each pair of different conditions counts once, and there is an intercept. Where the models are
    linearly dependent, the coefficients are the smallest that give the best fit. With
    ``centre``, the conditions' mean pattern is taken away first.
    """

    def __init__(self, models: Mapping[str, Values], centre: bool = False) -> None:
        self.names, self.centre = list(models), centre
        self.pairs = np.triu(np.ones_like(models[self.names[0]], dtype=bool), 1)
        design = np.array([model[self.pairs] for model in models.values()]).T
        design -= design.mean(axis=0)  # in place of the intercept
        self.solver, self.gram = np.linalg.pinv(design, rtol=1e-10), design.T @ design

    def fit(self, data: Dataset, of: str | None = None) -> dict[str, float]:
        """Return each coefficient and ``r_squared``, for the trials or a factor's mean patterns.

        If all pairs are equally alike, the coefficients are 0 and R squared is NaN.
        """
        patterns, varies = centred(data.conditions(of), self.centre)
        unit = patterns / np.maximum(np.linalg.norm(patterns, axis=1, keepdims=True), 1e-300)
        cosines = (unit @ unit.T)[self.pairs]
        cosines -= cosines.mean()
        if not varies or np.abs(cosines).max() <= ROUNDING:
            return dict.fromkeys(self.names, 0.0) | {"r_squared": np.nan}
        coefficients = self.solver @ cosines
        explained = coefficients @ self.gram @ coefficients / (cosines @ cosines)
        # A model that never varies has no coefficient but for rounding noise.
        coefficients[self.gram.diagonal() == 0] = 0
        return dict(zip(self.names, coefficients, strict=True)) | {"r_squared": explained}
