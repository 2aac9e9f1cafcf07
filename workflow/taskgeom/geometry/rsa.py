"""Representational similarity analysis: how well models explain which conditions are alike."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from taskgeom.geometry.dataset import ROUNDING, Dataset, Design, Values, centred
from taskgeom.geometry.dichotomies import INTERACTION, additive_code
from taskgeom.geometry.distances import crossnobis
from taskgeom.geometry.halves import squared_distances


class Models:
    """Some models (conditions, conditions), to be set against what was measured of each pair.

    Each pair of different conditions counts once, unless it is NaN in a model or is ``unknown``.
    """

    def __init__(self, models: Mapping[str, Values], unknown: Any = False) -> None:
        self.names, matrices = list(models), np.array([*models.values()])
        self.pairs = np.triu(~(np.isnan(matrices).any(axis=0) | unknown), 1)
        self.design = _less_mean(matrices[:, self.pairs]).T  # in place of an intercept

    def correlate(self, measured: Values) -> Values:
        """Return Pearson's r (models, ...) with (..., conditions, conditions), each model alone."""
        correlations = unit_length(measured[..., self.pairs]) @ unit_length(self.design.T).T
        return np.moveaxis(correlations, -1, 0)

    @cached_property
    def _solver(self) -> Values:
        return np.asarray(np.linalg.pinv(self.design, rtol=1e-10), np.float64)

    def regress(self, measured: Values) -> dict[str, float]:
        """Return the coefficients of all models together, and ``r_squared``.

        Where the models are linearly dependent, the coefficients are the smallest that give the
        best fit. If all pairs are equally alike, the coefficients are 0 and R squared is NaN.
        """
        values = _less_mean(measured[self.pairs])
        if np.abs(values).max() <= ROUNDING:
            return dict.fromkeys(self.names, 0.0) | {"r_squared": np.nan}
        coefficients = self._solver @ values
        explained = np.sum((self.design @ coefficients) ** 2) / (values @ values)
        # A model that never varies has no coefficient but for rounding noise.
        coefficients[~self.design.any(axis=0)] = 0
        return dict(zip(self.names, coefficients.tolist(), strict=True)) | {
            "r_squared": float(explained)
        }


def cosines(data: Dataset, of: str | None = None, centre: bool = False) -> Values:
    """Return study 1's similarity between the trials, or between a factor's mean patterns.

    With ``centre``, the conditions' mean pattern is taken away first.
    """
    patterns, varies = centred(data.conditions(of), centre)
    unit = patterns / np.maximum(np.linalg.norm(patterns, axis=1, keepdims=True), 1e-300)
    return np.asarray(unit @ unit.T * varies)


def rsa(data: Dataset) -> Values:
    """Correlate each of the design's models with the crossnobis distances.

    Returns (models, labellings), with a last axis for the layers of a stack.
    """
    distances = crossnobis(data)
    unknown = np.isnan(distances).any(axis=(*range(distances.ndim - 2),))
    return Models(data.design.models, unknown).correlate(distances)


def design_models(design: Design) -> dict[str, Values]:
    """Return the squared distances (cells, cells) of a code of each factor alone.

    With several factors there is also their INTERACTION: a code that has no additive part.
    """
    levels = np.indices(design.shape).reshape(len(design.shape), -1, 1)
    models = dict(zip(design.sizes, (levels != levels.mT).astype(float), strict=True))
    if len(models) > 1:
        additive = additive_code(design.shape)
        mixed = np.eye(len(additive)) - additive @ np.linalg.pinv(additive)
        models[INTERACTION] = squared_distances(mixed)
    return models


def unit_length(rows: Values) -> Values:
    """Centre and scale the last axis, so that products are correlations. A constant gives NaN."""
    left = _less_mean(rows)
    length, size = (np.linalg.norm(part, axis=-1, keepdims=True) for part in (left, rows))
    return np.asarray(left / np.where(length > ROUNDING**2 * size, length, np.nan))


def _less_mean(rows: Values) -> Values:
    return np.asarray(rows - rows.sum(axis=-1, keepdims=True) / max(1, rows.shape[-1]))
