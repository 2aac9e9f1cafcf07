"""Surrogate patterns that lack what a measure tests, and the p-value against any null."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space

from taskgeom.geometry.dataset import Dataset, Values, class_means, class_sums
from taskgeom.geometry.dichotomies import additive_code
from taskgeom.geometry.exchanges import Exchange
from taskgeom.geometry.stored import mapped

PIECE = 200  # trials that a surrogate rotates together, at a cost of their cube


class Tally:
    """Counts how often a null reaches the ``observed`` values, without keeping its draws.

    A value that has been reached ``enough`` times is plainly not significant, and its count stops
    there. Its p is still exact (Besag and Clifford, 1991).
    """

    def __init__(self, observed: Values, enough: float = np.inf) -> None:
        self.bar, self.enough = observed - 1e-9 * np.abs(observed), enough
        self.reached, self.drawn = np.zeros((2, *np.shape(observed)))

    def add(self, null: NDArray[np.floating]) -> Self:
        """Take some draws, along the first axis. One that is NaN does not count."""
        hits = null >= self.bar
        counts = self.reached + hits.cumsum(axis=0, dtype=np.int32) - hits < self.enough
        # In this order, since the thread that hands out work reads `stopped` and then `drawn`.
        self.drawn = self.drawn + (~np.isnan(null) & counts).sum(axis=0)
        self.reached = self.reached + (hits & counts).sum(axis=0)
        return self

    @property
    def stopped(self) -> NDArray[np.bool_]:
        return np.asarray(self.reached >= self.enough)

    @property
    def p(self) -> Values:
        """The share of all labellings, the true one among them, that score at least as high."""
        tested, true_one = ~np.isnan(self.bar) & (self.drawn > 0), ~self.stopped
        return np.where(tested, (true_one + self.reached) / (true_one + self.drawn), np.nan)


def p_value(observed: float, null: NDArray[np.floating]) -> float:
    """Return the `Tally`'s p of one value."""
    return float(Tally(np.array(observed)).add(null).p)


def flipped_noise(data: Dataset, exchange: Exchange, rng: np.random.Generator) -> Iterator[Dataset]:
    """Mirror random units of trials about their stratum's mean, again and again.

    That removes the same code as shuffling their labels would, but a noisy cell stays noisy
    (Winkler et al., 2014).
    """
    _, strata = np.unique(exchange.strata, return_inverse=True)
    sizes = np.bincount(strata)[strata][:, None]

    def flipped(signs: Values, patterns: Values) -> Values:
        baseline = class_means(patterns, strata, strata.max() + 1)[..., strata, :]
        return np.asarray(baseline + signs * (patterns - baseline))

    while True:
        signs = rng.choice([-1.0, 1.0], exchange.units.max() + 1)[exchange.units, None]
        signs *= np.sqrt(sizes / (sizes - 1).clip(1))
        yield replace(data, patterns=mapped(data.patterns, partial(flipped, signs)))


def independent_features(data: Dataset, rng: np.random.Generator) -> Dataset:
    """Give each centred value a random sign. Noisy trials and features stay noisy."""
    centred = data.patterns - data.patterns.mean(axis=0)
    return replace(data, patterns=centred * (2.0 * rng.integers(2, size=centred.shape) - 1))


def simpler_models(sizes: Mapping[str, int]) -> dict[str, Values]:
    """Return the codes (cells, terms) ``additive`` and ``FACTOR only``, given numbers of levels."""
    code, ends = additive_code(list(sizes.values())), np.cumsum(list(sizes.values()))
    alone = zip(sizes, np.split(code, ends[:-1], axis=1), strict=True)
    return {"additive": code} | {f"{name} only": terms for name, terms in alone}


def surrogate(
    data: Dataset, model: Values, rng: np.random.Generator, keep_spread: bool = False
) -> Dataset:
    """Keep what one of `simpler_models` explains of the patterns, and scramble the rest.

    In each fold, a random rotation mixes the trials' residuals. Their covariance between features
    stays, and whatever else they coded turns into noise. If the model is true and the noise is
    Gaussian and independent between trials, the result is distributed just as the data is. With
    ``keep_spread``, that also holds where some cells are noisier. All layers of a stack share the
    rotation.
    """
    cells, spread = data.design.cells, np.ones((len(data.folds), 1))
    if keep_spread:
        squares = data.by_layer(lambda layer: np.sum(layer.standardised().residuals() ** 2, axis=1))
        sums, sizes = class_sums(squares.reshape(len(cells), -1), cells, cells.max() + 1)
        variances = (sums.sum(axis=1) / (sizes - 1).clip(1))[cells, None]
        spread = np.sqrt(np.where(variances > 0, variances, variances.max() or 1))
    terms, pieces = model[cells] / spread, []
    for fold in np.unique(data.folds):
        trials = rng.permutation(np.flatnonzero(data.folds == fold))
        for rows in np.array_split(trials, max(1, len(trials) // max(PIECE, 4 * terms.shape[1]))):
            free = null_space(terms[rows].T)
            rotation, triangle = np.linalg.qr(rng.standard_normal((free.shape[1],) * 2))
            rotation *= np.sign(triangle.diagonal())  # which makes all rotations equally likely
            # Without noise, there is nothing for the rest to turn into.
            pieces.append((rows, free, 0 * rotation if data.noiseless else rotation))

    def scrambled(patterns: Values) -> Values:
        result = patterns / spread
        for rows, free, rotation in pieces:
            residuals = free.T @ result[..., rows, :]
            result[..., rows, :] += free @ (rotation @ residuals - residuals)
        return np.asarray(result * spread)

    return replace(data, patterns=mapped(data.patterns, scrambled))
