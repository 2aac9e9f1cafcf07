"""Tests of what the noise is like: whether it lasts over trials, drifts, or differs between cells.

Each returns p-values. Those of time take several `Series`, such as the sessions of a
pseudo-population, and pool their evidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, fdtrc, ndtr

from taskgeom.geometry.dataset import (
    ROUNDING,
    Dataset,
    Design,
    Labels,
    Patterns,
    Values,
    class_means,
)
from taskgeom.geometry.stored import blocks
from taskgeom.geometry.trends import MAX_DEGREE, Trends, dense, mostly_zeros

# A finding needs a p under CLEAR. Labels in streaks make even faint slow noise count.
CLEAR, FAINT = 0.001, 0.025
# In large datasets any departure is significant. Below these sizes, none does harm.
LEAST_CORRELATION = 0.01  # between neighbouring trials
LEAST_RATIO = 1.05  # of two cells' SDs
LEAST_TIMING = 0.02  # the share of the labels' variance that goes with a trend
LEAST_LINE = 1.5  # the power of a cycle, over that of the frequencies beside it
LEAST_ACTIVE = 0.5  # the share of trials with any spike, for a test of unequal noise
BESIDE, SHORTEST_CYCLE = 2, 12  # frequencies on each side, and trials
FORGOTTEN = 0.1  # an autocorrelation below this counts as none
SLOWEST = 3  # degrees of the trends that count as slow noise


@dataclass(frozen=True)
class Series:
    """Trials that were recorded together, in order of time.

    Args:
        patterns: (trials, features).
        design: Their labels.
        groups: (trials,), such as the runs. Each has its own baseline and its own trends.
        rows: (trials,), each trial's place among all that were recorded.
    """

    patterns: Patterns
    design: Design
    groups: Labels
    rows: Labels

    @cached_property
    def trends(self) -> Trends:
        return Trends.of(self.groups, self.rows)

    @cached_property
    def _columns(self) -> Labels:
        """The model has a column for each cell and each group. These are each trial's two."""
        cells, groups = (
            np.unique(x, return_inverse=True)[1] for x in (self.design.cells, self.groups)
        )
        return np.column_stack([cells, cells.max() + 1 + groups])

    @cached_property
    def _model(self) -> tuple[Any, Patterns]:
        """The model's terms (trials, columns), and the inverse of their cross-products."""
        columns = self._columns.ravel()
        places = np.arange(len(columns)) // 2, columns
        terms = mostly_zeros(np.ones(len(columns)), places, (len(self.rows), columns.max() + 1))
        return terms, np.linalg.pinv(dense(terms.T @ terms), rtol=1e-10, hermitian=True)

    def indicators(self, variable: str) -> Values:
        """Return (trials, levels), with a 1 at each trial's level."""
        design = self.design
        levels = 2 if variable in design.continuous else len(design.variable(variable).levels)
        return np.asarray(np.eye(levels)[design.labels(variable)])

    def unexplained(self, values: Patterns) -> Values:
        """Return what the cells and the groups' baselines leave of (trials, columns)."""
        terms, inverse = self._model
        return np.asarray(values - terms @ (inverse @ (terms.T @ values)))

    def leverage(self, first: Labels, second: Labels) -> Values:
        """Say how much some trials count in the fitted values of others, pair by pair."""
        columns, (_, inverse) = self._columns, self._model
        return np.asarray(inverse[columns[first, :, None], columns[second, None]].sum(axis=(1, 2)))

    @cached_property
    def noise(self) -> Values:
        return _in_own_units(self.unexplained(self.patterns), self.patterns)

    @cached_property
    def variance(self) -> float:
        """The expected squared length of one trial's noise."""
        trials = np.arange(len(self.groups))
        return float(
            np.vdot(self.noise, self.noise) / max(1, (1 - self.leverage(trials, trials)).sum())
        )

    @cached_property
    def neighbours(self) -> Values:
        """The product of each two neighbours' noise, less what the fit alone would make it."""
        order = self.groups.argsort(kind="stable")
        same = np.diff(self.groups[order]) == 0
        first, second = order[:-1][same], order[1:][same]
        products = np.vecdot(self.noise[first], self.noise[second])
        return np.asarray(products + self.variance * self.leverage(first, second))

    @cached_property
    def scatter(self) -> float:
        """The variance of the product of two trials' noise. Features that correlate raise it."""
        if_independent = self.variance**2 / max(1, self.noise.any(axis=0).sum())
        return float(max(if_independent, self.neighbours.var() if self.neighbours.size else 0))

    @cached_property
    def slopes(self) -> Values:
        """The noise along each trend of each group: (degrees, groups, features)."""
        return self.trends.project(self.noise)

    @cached_property
    def room(self) -> Values:
        """The share of each trend that the cells do not explain: (degrees, groups)."""
        terms, inverse = self._model
        along = self.trends.project(terms)
        return np.asarray((self.trends.exists - np.vecdot(along @ inverse, along)).clip(0))


def p_of_neighbours(series: Sequence[Series]) -> float:
    """Test whether neighbouring trials' noise is alike. Near 1, it is opposed."""
    found = sum(one.neighbours.sum() for one in series)
    most = sum(len(one.neighbours) * one.variance for one in series)
    if abs(found) <= LEAST_CORRELATION * most:
        return 0.5
    return float(ndtr(-found / np.sqrt(sum(len(one.neighbours) * one.scatter for one in series))))


def p_of_slow_noise(series: Sequence[Series]) -> float:
    """Test whether neighbours' noise is alike, or the slowest trends have more than their share."""
    found = sum(np.sum(one.slopes[:SLOWEST] ** 2) for one in series)
    mean = sum(one.variance * one.room[:SLOWEST].sum() for one in series)
    variance = sum(2 * one.scatter * np.sum(one.room[:SLOWEST] ** 2) for one in series)
    return min(1.0, 2 * _chi_square(found, mean, variance), 2 * p_of_neighbours(series))


def p_of_common_drift(series: Sequence[Series]) -> Values:
    """Test, for each degree, whether the groups' trends point the same way: (MAX_DEGREE,).

    Only such drift can carry over from training to test. The F-test is against the groups'
    differences, so that slow noise which each has on its own does not count.
    """
    common, apart, df_common, df_apart = np.zeros((4, MAX_DEGREE))
    for one in series:
        groups, dimensions = one.trends.exists.sum(axis=1), one.variance**2 / (one.scatter or 1)
        shared = np.sum(one.slopes.sum(axis=1) ** 2, axis=1) / groups.clip(1)
        several = groups > 1
        common += several * shared
        apart += several * (np.sum(one.slopes**2, axis=(1, 2)) - shared) / (groups - 1).clip(1)
        df_common += several * dimensions
        df_apart += several * dimensions * (groups - 1)
    tested = (df_common > 0) & (common > ROUNDING)
    ratio = common / apart.clip(1e-300, None) if tested.any() else common
    return np.where(tested, fdtrc(df_common.clip(1), df_apart.clip(1), ratio), 1.0)


class Timing(NamedTuple):
    """How a variable's levels go with the trends of each degree. Each is (MAX_DEGREE,)."""

    p: Values  # that they follow a trend alike in all groups, if their order is random
    share: Values  # of the labels' variance within the groups
    agreement: Values  # of the groups, for any one level: 1 by chance, and their number if total


def timing(series: Sequence[Series], variable: str) -> Timing:
    """Find whether some levels of a variable tend to come early or late in the groups."""
    squares, df, common, each, spread, most = (np.zeros(()) for _ in range(6))
    for one in series:
        labels = one.indicators(variable)
        along, counts = one.trends.project(labels), labels.sum(axis=0)
        shared, groups = along.sum(axis=1) ** 2, one.trends.exists.sum(axis=1)
        squares = squares + (shared * len(labels) / counts.clip(1)).sum(axis=1) / groups.clip(1)
        df = df + (groups > 0) * (np.count_nonzero(counts) - 1)
        common, each = common + shared, each + (along**2).sum(axis=1)
        means = class_means(labels, one.groups, one.groups.max() + 1)
        spread += np.sum((labels - means[one.groups]) ** 2)
        most += len(labels)
    matters = (df > 0) & (squares - df > LEAST_TIMING * most)
    return Timing(
        p=np.where(matters, chdtrc(df.clip(1), squares), 1.0),
        share=each.sum(axis=1) / spread.clip(ROUNDING),
        agreement=(common / each.clip(ROUNDING)).max(axis=1),
    )


def cycles(series: Sequence[Series]) -> int:
    """Count how often a drift starts over in each recording, as with runs. Without any, give 0.

    That makes a line in the noise's spectrum, which is tested against the frequencies beside it.
    """
    count = min(len(one.rows) for one in series) // SHORTEST_CYCLE
    if count < 2:
        return 0
    window = np.insert(np.full(2 * BESIDE, 0.5 / BESIDE), BESIDE, 0)
    power, df = np.zeros(count + BESIDE), 0.0
    for one in (one for one in series if one.scatter):
        power += _power(one.noise)[1 : 1 + len(power)] * one.variance / one.scatter / len(one.rows)
        df += 2 * one.variance**2 / one.scatter
    beside = np.convolve(np.pad(power, (BESIDE, 0), "reflect"), window, "valid")
    ratios = (power[:count] / beside.clip(ROUNDING))[1:]  # a single cycle is a trend
    found = ratios.max() > LEAST_LINE and fdtrc(df, 2 * BESIDE * df, ratios.max()) < CLEAR / count
    return 2 + int(ratios.argmax()) if found else 0


def carry_over(series: Sequence[Series], variable: str) -> float:
    """Return how far slow noise would pass for a variable's code in random folds, as a z-score.

    It raises the variance of a difference between levels by twice the summed products of the
    noise's and the labels' autocorrelations (Bartlett, 1935). Each feature adds to the evidence.
    """
    excess, features = 0.0, 0
    for one in series:
        labels = one.indicators(variable)
        both = _autocorrelation(one.noise) * _autocorrelation(labels - labels.mean(axis=0))
        excess += 2 * both[1:].sum() * one.noise.shape[1]
        features += one.noise.shape[1]
    return float(excess / np.sqrt(2 * features))


def memory(values: Values) -> int:
    """Count for how many trials a variable (trials,) stays correlated with itself."""
    return int(np.argmax(_autocorrelation((values - values.mean())[:, None])[1:] < FORGOTTEN))


def _autocorrelation(columns: Values) -> Values:
    """Return that of (trials, columns) at each lag, pooled over the columns."""
    products = np.fft.irfft(_power(columns, 2 * len(columns)))[: len(columns)]
    return np.asarray(products / (products[0] or 1))


def _power(columns: Values, length: int | None = None) -> Values:
    return np.asarray(np.sum(np.abs(np.fft.rfft(columns, length, axis=0)) ** 2, axis=1))


def p_of_unequal_noise(sessions: Sequence[Dataset]) -> Values:
    """Test whether trials lie further from their cell's mean in some cells: (layers,).

    This is Levene's test, on distances (Anderson, 2006). It is taken across the cells and across
    each factor's levels, with Bonferroni's correction. It fails where most trials have no spike,
    so those layers are not tested.
    """
    distances, active = map(np.concatenate, zip(*map(_distances, sessions), strict=True))
    design, known = Design.joined([data.design for data in sessions]), ~np.isnan(distances[:, 0])
    if not known.any():
        return np.ones(distances.shape[1])
    tests = [_between(distances[known], labels[known]) for labels in (design.cells, *design.codes)]
    return np.where(active.mean(axis=0) < LEAST_ACTIVE, 1.0, len(tests) * np.min(tests, axis=0))


def _distances(data: Dataset) -> tuple[Values, NDArray[np.bool_]]:
    """Return (trials, layers) in units of the noise, with NaN for a cell's only trial.

    Also marks the trials in which some feature lies above its least value.
    """
    cells = np.unique(data.design.cells, return_inverse=True)[1]
    sizes, squares = np.bincount(cells)[cells], np.zeros(())
    active = np.zeros((), dtype=bool)
    for block in blocks(data.patterns):
        active = active | (block > block.min(axis=-2, keepdims=True)).any(axis=-1)
        noise = _in_own_units(
            block - class_means(block, cells, cells.max() + 1)[..., cells, :], block
        )
        squares = squares + np.vecdot(noise, noise) / data.patterns.shape[-1]
    distances = np.sqrt(squares * sizes / np.where(sizes > 1, sizes - 1, np.nan))
    return np.atleast_2d(distances).T, np.atleast_2d(active).T


def _between(distances: Values, labels: Labels) -> Values:
    """A one-way analysis of variance of (trials, layers)."""
    levels, labels = np.unique(labels, return_inverse=True)
    means = class_means(distances, labels, len(levels))
    df = max(1, len(levels) - 1), max(1, len(labels) - len(levels))
    between = np.sum((means[labels] - distances.mean(axis=0)) ** 2, axis=0) / df[0]
    within = np.sum((distances - means[labels]) ** 2, axis=0) / df[1]
    matters = means.max(axis=0) > LEAST_RATIO * means.min(axis=0)
    return np.where(matters, fdtrc(*df, between / within.clip(ROUNDING)), 1.0)


def p_of_evoked(sessions: Sequence[Values]) -> float:
    """Test whether the mean pattern of (times, trials, features) changes over time.

    Each feature and time has a t-test against the feature's mean over time. The smallest p counts,
    with Bonferroni's correction.
    """
    p = []
    for block in chain.from_iterable(map(blocks, sessions)):
        change, trials = block - block.mean(axis=0), block.shape[1]
        variance = change.var(axis=1, ddof=1) + (ROUNDING * block.std(axis=(0, 1))) ** 2
        p.append(fdtrc(1, trials - 1, trials * change.mean(axis=1) ** 2 / variance).ravel())
    return float(np.concatenate(p).min() * sum(map(len, p)))


def shares_noise(data: Dataset, level: float = 0.002) -> bool:
    """Say whether neighbouring trials of one layer are alike or opposed, or a fold's are alike."""
    whole = Series(data.patterns, data.design, 0 * data.folds, np.arange(len(data.folds)))
    members = np.eye(data.folds.max() + 1)[data.folds]
    members /= np.sqrt(members.sum(axis=0)).clip(1)
    left = whole.unexplained(members)
    overlaps = left.T @ left
    of_folds = _chi_square(
        found=np.sum((members.T @ whole.noise) ** 2),
        mean=whole.variance * overlaps.trace(),
        variance=2 * whole.scatter * np.sum(overlaps**2),
    )
    return of_folds < level or not level < p_of_neighbours([whole]) < 1 - level


def _chi_square(found: float, mean: float, variance: float) -> float:
    """Return the p of a sum of squares that has this mean and variance (Satterthwaite, 1946)."""
    if variance <= ROUNDING:
        return 1.0
    return float(chdtrc(2 * mean**2 / variance, 2 * mean * found / variance))


def _in_own_units(noise: Values, patterns: Patterns) -> Values:
    """Bring each feature's noise to an SD of 1, or to 0 if it is only rounding."""
    sd, size = (np.sqrt(np.mean(x**2, axis=-2, keepdims=True)) for x in (noise, patterns))
    noise /= np.where(sd > ROUNDING * size, sd, np.inf)
    return noise
