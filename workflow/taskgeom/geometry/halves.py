"""Inner products of the cells' means that noise does not inflate.

The folds are split into two halves, whose noise is independent. The inner product of a mean in one
half with a mean in the other is then right on average, whatever the noise (Walther et al., 2016).
"""

from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtri

from taskgeom.geometry.dataset import ROUNDING, Dataset, Labels, Values, class_means, class_sums

# A code is reliable if noise alone gives as much in less than this share of datasets.
RELIABLE = 0.01
SPLITS, TRIED_SPLITS = 10, 64  # how many are averaged, and how many are tried to find them
NOISE_TRIALS = 128  # enough to tell how many dimensions the noise has
QUIETEST = 0.01  # the least share of noise that a feature is taken to have, against a typical one


class Halves(NamedTuple):
    """Inner products between the cells' means, each (splits, cells, cells).

    Only differences between ``linked`` cells have a meaning, since each fold's baseline is gone.
    """

    between: Values  # of a cell in the first half with a cell in the second
    first: Values  # within the first half
    second: Values
    linked: NDArray[np.bool_]  # (cells, cells): whether both halves can compare two cells
    repeats: int  # how many independent looks at the noise the splits give
    rounding: float  # a squared length that is no more than rounding

    @property
    def signal(self) -> Values:
        """(cells, cells), free of noise."""
        return np.asarray((self.between + self.between.mT).mean(axis=0) / 2)

    @property
    def noise(self) -> Values:
        """(cells, cells): what noise adds to the products of the means of all trials."""
        return np.asarray((self.first + self.second).mean(axis=0) / 4 - self.signal / 2)

    def bar(self, noise: Any, freedom: Any, alpha: float) -> Values:
        """Return the squared length that noise alone exceeds with the probability ``alpha``.

        ``freedom`` is the number of independent vectors times the `noise_dimensions`, as in the
        test of Dempster (1958).
        """
        ratio = fdtri(freedom, freedom * self.repeats, 1 - alpha)
        return np.asarray(np.maximum(noise * (ratio - 1), self.rounding))


class HalfMeans(NamedTuple):
    """The cells' means in the two halves of each split: (splits, cells, features)."""

    first: Values
    second: Values
    linked: NDArray[np.bool_]
    repeats: int


def halves(data: Dataset, cells: Labels | None = None, splits: int = SPLITS) -> Halves:
    """Multiply the `half_means`."""
    first, second, linked, repeats = half_means(data, cells, splits)
    rounding = ROUNDING**2 * float(np.vdot(data.patterns, data.patterns)) / len(data.folds)
    products = first @ second.mT, first @ first.mT, second @ second.mT
    return Halves(*products, linked, repeats, rounding)


def half_means(data: Dataset, cells: Labels | None = None, splits: int = SPLITS) -> HalfMeans:
    """Estimate the cells' means in some splits of the folds, free of the folds' baselines.

    Args:
        data: One layer. If it is noiseless, both halves are the plain means.
        cells: Each trial's cell (trials,), by default the true one. If only one fold has a cell,
            that fold is cut in two. A cell with a single trial sits out.
        splits: At most how many. The first is of odd folds against even ones, if that can be had.
    """
    cells = data.design.cells if cells is None else cells
    n_cells = int(np.prod(data.design.shape))
    folds, counts = _count(data.folds, cells, n_cells)
    if data.noiseless:
        occurs = counts.any(axis=0)
        means = class_means(data.patterns, cells, n_cells)
        means = np.nan_to_num(means - means[occurs].mean(axis=0))
        return HalfMeans(means[None], means[None], np.outer(occurs, occurs), 1)

    cut = np.asarray((counts[:, np.count_nonzero(counts, axis=0) == 1] > 1).any(axis=1))
    if cut.any():
        # The later half of each cell's trials makes a fold of its own.
        order = np.lexsort((cells, folds)).argsort()
        starts = (counts.cumsum() - counts.ravel()).reshape(counts.shape)
        later = 2 * (order - starts[folds, cells]) >= counts[folds, cells]
        folds, counts = _count(2 * folds + (later & cut[folds]), cells, n_cells)
    counts *= np.count_nonzero(counts, axis=0) > 1
    sides, inverses, linked = _plan(counts.tobytes(), n_cells, splits)
    used = counts[folds, cells] > 0
    # The least-squares fit of a mean per cell and a baseline per fold, in each half.
    weights = (folds == np.arange(len(counts))[:, None]) * used
    baselines = weights @ data.patterns / counts.sum(axis=1, keepdims=True).clip(1)
    classes = np.where(used, sides[:, folds] * n_cells + cells, -1)
    sums, _ = class_sums(data.patterns - baselines[folds], classes, 2 * n_cells)
    first, second = (inverses @ sums.reshape(len(sides), 2, n_cells, -1)).swapaxes(0, 1)
    return HalfMeans(first, second, linked, repeats=max(1, min(len(sides), len(counts) - 1)))


def _count(folds: Labels, cells: Labels, n_cells: int) -> tuple[Labels, Labels]:
    """Number the folds from 0, and count the trials (folds, cells)."""
    names, folds = np.unique(folds, return_inverse=True)
    counts = np.bincount(folds * n_cells + cells, minlength=len(names) * n_cells)
    return folds, counts.reshape(-1, n_cells)


@lru_cache(maxsize=32)  # the same for all layers and targets, in each of the jackknife's pieces
def _plan(packed: bytes, n_cells: int, splits: int) -> tuple[Labels, Values, NDArray[np.bool_]]:
    """Choose splits in which each half can compare all the cells that the whole can.

    ``packed`` counts the trials (folds, cells). Returns each fold's side (splits, folds), each
    half's inverse information (splits, 2, cells, cells), and which cells are linked.
    """
    counts = np.frombuffer(packed, dtype=np.int64).reshape(-1, n_cells)

    def fit(rows: Labels) -> tuple[Values, Values]:
        shares = rows / rows.sum(axis=1, keepdims=True).clip(1)
        sizes, axes = np.linalg.eigh(np.diag(rows.sum(axis=0)) - rows.T @ shares)
        known = axes[:, sizes > ROUNDING]
        return known / sizes[sizes > ROUNDING] @ known.T, known @ known.T

    _, whole = fit(counts)
    sides, inverses = [], []
    for side in _splits(len(counts)):
        fits = [fit(counts[side == half]) for half in (0, 1)]
        if all(np.trace(whole - estimable) < 0.5 for _, estimable in fits):
            sides.append(side)
            inverses.append([inverse for inverse, _ in fits])
        if len(sides) == splits:
            break
    if not sides:
        nothing = np.zeros((1, 2, n_cells, n_cells))
        return np.zeros((1, len(counts)), dtype=int), nothing, nothing[0, 0] > 0
    linked = (squared_distances(whole) > 2 - ROUNDING) | np.diag(whole.diagonal() > ROUNDING)
    return np.array(sides), np.array(inverses), linked


def _splits(n_folds: int) -> list[Labels]:
    """List ways to deal the folds into halves, each once."""
    folds = np.arange(n_folds)
    if n_folds <= 5:
        others = [np.isin(folds, half) * 1 for half in combinations(folds, n_folds // 2)]
    else:
        rng = np.random.default_rng(0)  # so that they depend on the number of folds alone
        others = [rng.permutation(folds % 2) for _ in range(TRIED_SPLITS)]
    return [*map(np.array, dict.fromkeys(tuple(side ^ side[0]) for side in (folds % 2, *others)))]


def squared_distances(products: Values) -> Values:
    """Turn symmetric inner products (..., points, points) into squared distances."""
    squares = products.diagonal(axis1=-2, axis2=-1)
    return np.asarray(squares[..., None] + squares[..., None, :] - 2 * products)


def noise_dimensions(data: Dataset) -> float:
    """Return as how many independent features the noise varies: fewer, if they correlate."""
    if data.noiseless:
        return 1.0
    cells, folds = data.design.cells, data.folds
    noise = data.residuals()
    # A sample by size, and so the same in any order of the trials.
    ranks = np.linspace(0, len(cells) - 1, min(len(cells), NOISE_TRIALS)).astype(int)
    some = np.vecdot(noise, noise).argsort()[ranks]
    noise = noise[some] - class_means(noise, folds, folds.max() + 1)[folds[some]]
    cells, folds, products = cells[some], folds[some], noise @ noise.T
    apart = (cells[:, None] != cells) & (folds[:, None] != folds)
    # Taking the means away adds the same to all these products, which their variance ignores.
    if apart.sum() <= 4 or not (overlap := products[apart].var()):
        return 1.0
    lengths = np.outer(products.diagonal(), products.diagonal())[apart].mean()
    return float(np.clip(lengths / overlap, 1, noise.any(axis=0).sum()))


def in_units_of_noise(data: Dataset) -> Dataset:
    """Rescale z-scored features, so that each has the same noise and not the same total variance.

    Z-scoring shrinks the features that carry a strong code, and more so the less noise there is.
    That would let the noise bend the geometry. Differences that chance explains are left alone.
    """
    trials, total = len(data.folds), data.patterns.var(axis=0)
    freedom, varies = trials - len(np.unique(data.design.cells)), total > 0
    if data.noiseless or not freedom or varies.sum() < 2:
        return data
    shares = data.residuals().var(axis=0)[varies] / total[varies]
    logs = np.log(shares.clip(max(QUIETEST * np.median(shares), ROUNDING**2)))
    by_chance = 2 / freedom - 2 / (trials - 1)
    gains = np.ones(len(total))
    gains[varies] = np.exp((logs.mean() - shrunk(logs, by_chance)[0]) / 2)
    return replace(data, patterns=data.patterns * gains)


def shrunk(values: Values, error: float) -> tuple[Values, float]:
    """Pull values to their mean, as far as an ``error`` variance explains how they differ.

    Also returns the share of each difference that is kept.
    """
    mean = values.mean()
    spread = ((values - mean) ** 2).sum() / max(1, len(values) - 1)
    kept = float(1 - error / spread) if spread > error else 0.0
    return mean + kept * (values - mean), kept
