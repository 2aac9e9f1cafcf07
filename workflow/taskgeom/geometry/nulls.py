"""What a measure is set against: shuffled labels, or surrogate patterns that lack what it tests."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space
from scipy.special import gammaln

from taskgeom.geometry.balance import combine, count_classes, random_order
from taskgeom.geometry.dataset import ROUNDING, Dataset, Design, Labels, Values, class_means
from taskgeom.geometry.dichotomies import additive_code

BLOCKED_Z = 3  # how far labels must repeat beyond a random order to count as blocked
NESTED_SHARE = 0.9  # a factor is nested in another if it varies in this share of its blocks
PIECE = 200  # trials that a surrogate rotates together, at a cost of their cube


class Exchange(NamedTuple):
    """The labels of some factors move between the units of a stratum. Both are (trials,)."""

    factors: list[int]
    units: Labels
    strata: Labels

    @property
    def blocked(self) -> bool:
        return bool(self.units.max() + 1 < len(self.units))


def plan_exchanges(design: Design, groups: Labels, detect_blocks: bool = True) -> list[Exchange]:
    """Decide how each factor is shuffled. Labels never leave their group, and blocks move whole.

    Given blocks carry the factors that are constant in them. Otherwise a factor whose labels come
    in runs has those as its blocks. The other factors move trial by trial, within the blocks.
    """
    codes, blocks = design.codes, groups
    exchanges = []
    if design.blocks is not None:
        blocks = combine(groups, design.blocks)
        constant = [f for f, labels in enumerate(codes) if _constant_in(labels, blocks)]
        exchanges = [Exchange(constant, blocks, groups)] if constant else []
    elif detect_blocks:
        runs = {
            f: _runs(labels, groups) for f, labels in enumerate(codes) if _in_blocks(labels, groups)
        }
        for f in sorted(runs, key=lambda f: runs[f].max()):
            varies = np.bincount(blocks[_firsts(combine(blocks, codes[f]))]) > 1
            strata = blocks if varies.mean() >= NESTED_SHARE else groups
            exchanges.append(Exchange([f], combine(strata, runs[f]), strata))
            blocks = combine(blocks, runs[f])
    in_blocks = {f for exchange in exchanges for f in exchange.factors}
    rest = [f for f in range(len(codes)) if f not in in_blocks]
    if rest:
        exchanges.append(Exchange(rest, np.arange(len(groups)), blocks))
    return exchanges


def moving(factors: Collection[int], codes: Labels, exchanges: list[Exchange]) -> list[Exchange]:
    """Move only some of the factors (factors, trials), among units that agree in the others.

    The others' codes then stay in the null, and so does their correlation with these.
    """
    kept = []
    for exchanged, units, strata in exchanges:
        for other in np.delete(codes, [*factors], axis=0):
            if _constant_in(other, units):
                strata = combine(strata, other)
        kept.append(Exchange([f for f in exchanged if f in factors], units, strata))
    return [exchange for exchange in kept if exchange.factors]


def shuffle(codes: Labels, exchanges: list[Exchange], n: int, rng: np.random.Generator) -> Labels:
    """Turn (factors, trials) into n labellings: (factors, n, trials)."""
    shuffled = np.repeat(codes[:, None], n, axis=1)
    for factors, units, strata in exchanges:
        firsts = _firsts(units)
        donors = np.empty((n, len(firsts)), dtype=np.int64)
        order = random_order(strata[firsts], n, rng)
        donors[:, strata[firsts].argsort()] = firsts[order]
        shuffled[factors] = codes[factors][:, donors[:, units]]
    return shuffled


class Tally:
    """Counts how often a null reaches the ``observed`` values, without keeping its draws."""

    def __init__(self, observed: Values) -> None:
        self.bar = observed - 1e-9 * np.abs(observed)
        self.reached, self.drawn = np.zeros((2, *np.shape(observed)))

    def add(self, null: NDArray[np.floating]) -> Self:
        """Take some draws, along the first axis. One that is NaN does not count."""
        self.reached = self.reached + (null >= self.bar).sum(axis=0)
        self.drawn = self.drawn + (~np.isnan(null)).sum(axis=0)
        return self

    @property
    def p(self) -> Values:
        """The share of all labellings, the true one among them, that score at least as high."""
        tested = ~np.isnan(self.bar) & (self.drawn > 0)
        return np.where(tested, (1 + self.reached) / (1 + self.drawn), np.nan)


def p_value(observed: float, null: NDArray[np.floating]) -> float:
    """Return the `Tally`'s p of one value."""
    return float(Tally(np.array(observed)).add(null).p)


def smallest_p(labels: Labels, exchange: Exchange) -> float:
    """Return about the share of shuffles that give back a factor's labels, under any names."""
    firsts, levels = _firsts(exchange.units), int(labels.max()) + 1
    counts = np.zeros((exchange.strata.max() + 1, levels))
    np.add.at(counts, (exchange.strata[firsts], labels[firsts]), 1)
    arrangements = (gammaln(counts.sum(axis=1) + 1) - gammaln(counts + 1).sum(axis=1)).sum()
    return float(np.exp(min(0, gammaln(levels + 1) - arrangements)))


def random_places(data: Dataset, per_feature: bool, rng: np.random.Generator) -> Iterator[Dataset]:
    """Move the cells to random places, again and again: the geometric null (Bernardi et al., 2020).

    Each trial keeps its distance from its cell's mean, and the means keep their spread. Features
    that correlate leave fewer directions to choose from. So we sort the noise's principal axes into
    octaves of its SD, and keep the spread within each. ``per_feature`` first measures each feature
    in its own noise's SD. The places of a stack's layers are as alike as its means are.
    """
    cells = np.unique(data.design.cells, return_inverse=True)[1]
    prepared = [_mover(layer, cells, per_feature) for layer in data.layers()]
    means, movers = zip(*prepared, strict=True)
    flat = np.reshape(means, (len(means), -1))
    flat = flat / np.linalg.norm(flat, axis=1, keepdims=True).clip(1e-300)
    sizes, axes = np.linalg.eigh(flat @ flat.T)
    mixing = axes * np.sqrt(sizes.clip(0)) @ axes.T
    while True:
        drawn = np.tensordot(mixing, rng.standard_normal(np.shape(means)), axes=1)
        layers = [move(draw - draw.mean(axis=0)) for move, draw in zip(movers, drawn, strict=True)]
        yield replace(data, patterns=np.reshape(layers, data.patterns.shape))


def _mover(
    data: Dataset, cells: Labels, per_feature: bool
) -> tuple[Values, Callable[[Values], Values]]:
    """Return one layer's cell means, and what turns a draw of that shape into patterns."""
    noise, means = data.residuals(), class_means(data.patterns, cells, cells.max() + 1)
    means -= means.mean(axis=0)
    unit = noise.std(axis=0) + ROUNDING * means.std(axis=0) if per_feature else np.ones(1)
    means, unit = means / unit.clip(1e-300), unit.clip(1e-300)
    _, sizes, axes = np.linalg.svd(noise / unit, full_matrices=False)
    real = sizes > ROUNDING * np.hypot(sizes[0], np.linalg.norm(means))
    octaves = np.log2(sizes[0] / sizes[real]).astype(int)
    bands = [axes[real][octaves == octave] for octave in np.unique(octaves)]

    def parts(places: Values) -> list[Values]:
        within = [places @ band.T @ band for band in bands]
        return [*within, places - sum(within)]  # the last lies where there is no noise

    spreads = [np.linalg.norm(part) for part in parts(means)]

    def move(drawn: Values) -> Values:
        pieces = zip(spreads, parts(drawn), strict=True)
        places = np.sum([size * part / (np.linalg.norm(part) or 1) for size, part in pieces], 0)
        return np.asarray(noise + (unit * places)[cells])

    return means, move


def independent_features(data: Dataset, rng: np.random.Generator) -> Dataset:
    """Give each centred value a random sign. Noisy trials and features stay noisy."""
    centred = data.patterns - data.patterns.mean(axis=0)
    return replace(data, patterns=np.where(rng.integers(2, size=centred.shape), centred, -centred))


def simpler_models(sizes: Mapping[str, int]) -> dict[str, Values]:
    """Return the codes (cells, terms) ``additive`` and ``FACTOR only``, given numbers of levels."""
    code, ends = additive_code(list(sizes.values())), np.cumsum(list(sizes.values()))
    alone = zip(sizes, np.split(code, ends[:-1], axis=1), strict=True)
    return {"additive": code} | {f"{name} only": terms for name, terms in alone}


def surrogate(data: Dataset, model: Values, rng: np.random.Generator) -> Dataset:
    """Keep what one of `simpler_models` explains of the patterns, and scramble the rest.

    In each fold, a random rotation mixes the trials' residuals. Their covariance between features
    stays, and whatever else they coded turns into noise. If the model is true and the noise is
    Gaussian and independent between trials, the result is distributed just as the data is.
    """
    result, terms = data.patterns.astype(np.float64), model[data.design.cells]
    for fold in np.unique(data.folds):
        trials = rng.permutation(np.flatnonzero(data.folds == fold))
        for rows in np.array_split(trials, max(1, len(trials) // max(PIECE, 4 * terms.shape[1]))):
            free = null_space(terms[rows].T)
            rotation, triangle = np.linalg.qr(rng.standard_normal((free.shape[1],) * 2))
            rotation *= np.sign(triangle.diagonal())  # which makes all rotations equally likely
            residuals = free.T @ result[rows]
            result[rows] += free @ (rotation @ residuals - residuals)
    return replace(data, patterns=result)


def _in_blocks(labels: Labels, groups: Labels) -> bool:
    """A runs test: do neighbours share a label more often than in a random order?"""
    by_group = np.where(groups == np.arange(groups.max() + 1)[:, None], labels, -1)
    counts = count_classes(by_group, int(labels.max()) + 1)
    pairs = len(labels) - len(counts)
    expected = ((counts * (counts - 1)).sum(axis=1) / counts.sum(axis=1)).sum()
    repeats = len(labels) - (_runs(labels, groups).max() + 1)
    return bool(repeats > expected + BLOCKED_Z * np.sqrt(expected * (1 - expected / pairs)))


def _runs(labels: Labels, groups: Labels) -> Labels:
    order = groups.argsort(kind="stable")
    starts = (np.diff(labels[order]) != 0) | (np.diff(groups[order]) != 0)
    runs = np.empty(len(labels), dtype=np.int64)
    runs[order] = np.append(0, starts.cumsum())
    return runs


def _constant_in(labels: Labels, units: Labels) -> bool:
    return bool(combine(units, labels).max() == units.max())


def _firsts(units: Labels) -> Labels:
    return np.unique(units, return_index=True)[1]
