"""The parallelism score of Bernardi et al. (2020)."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations, product
from math import perm, prod
from typing import Literal, NamedTuple

import numpy as np

from taskgeom.geometry.balance import count_classes, mean_of_known, undersample
from taskgeom.geometry.dataset import ROUNDING, Dataset, Labels, Patterns, Values, class_means
from taskgeom.geometry.decoding import cells_by_level

log = logging.getLogger(__name__)

MAX_PAIRINGS = 40_320  # those of eight cells a side

Ends = tuple[Values, Values]  # of vectors, each (rounds, vectors, features)


class Parallelism(NamedTuple):
    """Mean cosines, each (labellings,). The same noise shrinks both."""

    score: Values  # between contexts
    ceiling: Values  # within one context, between folds: what a wholly parallel code would score


def parallelism(
    data: Dataset,
    factor: str,
    across: Sequence[str] | None = None,
    vectors: Literal["between_folds", "between_halves", "within_folds", "pooled"] = "between_folds",
    undersampling: tuple[int, np.random.Generator] | None = None,
) -> Parallelism:
    """Return the mean cosine between two contexts' vectors from one level of a factor to another.

    A context that lacks one of two levels sits that pair out, and NaN means that no pair is left.
    Levels that do not differ have no direction, and a cosine of 0.

    Args:
        data: The patterns, design and folds.
        factor: What the vectors follow.
        across: The factors whose combinations are the contexts. By default, all others.
        vectors: Where the two vectors of a cosine come from. Noise that trials share makes their
            vectors parallel, so the default takes them from different folds. ``between_halves``
            first averages those of the odd folds and of the even, which is less noisy.
            ``within_folds`` is study 2's way, and omits a fold that lacks a cell. ``pooled``
            ignores the folds, which suits the networks of study 1, as they have no noise.
        undersampling: Rounds and their generator, to take equally many trials of each level within
            a fold and context. Without it, every trial counts.
    """
    across = data.design.others(factor) if across is None else across
    given = np.zeros_like(data.folds) if vectors == "pooled" else data.folds
    names, folds = np.unique(given, return_inverse=True)
    sizes = data.design.sizes
    shape = (sizes[factor], len(names), prod(sizes[name] for name in across))
    halved = vectors == "between_halves"
    fold, context = np.indices((2 if halved else len(names), shape[2])).reshape(2, -1)
    same_fold, same_context = fold[:, None] == fold, context[:, None] == context
    compared = ~same_fold if vectors.startswith("between") else same_fold
    # The pairs of vectors behind the score, and those behind the ceiling.
    pairs = np.array([compared & ~same_context, compared & same_context & ~same_fold])
    if vectors == "within_folds":
        pairs = pairs * np.array([data.weight(name) for name in names])[fold]

    results = []
    for level, contexts in zip(data.labels(factor), data.cells(across), strict=True):
        cells = np.ravel_multi_index((level, folds, contexts), shape)
        if vectors == "within_folds":
            counts = np.bincount(cells, minlength=prod(shape)).reshape(shape)
            whole = counts.min(axis=(0, 2)) > 0
            for name in names[~whole]:
                log.warning("Group %s lacks a cell: parallelism omits it.", name)
            cells = np.where(whole[folds], cells, -1)
        rounds = cells[None] if undersampling is None else _even(cells, shape, *undersampling)
        ends = (_ends_by_half if halved else _ends_by_fold)(data.patterns, rounds, shape)
        scores = [_mean_cosines(first, second, pairs) for first, second in ends]
        results.append(mean_of_known(np.reshape(scores, (-1, 2)), 0))
    return Parallelism(*np.transpose(results))


def _ends_by_fold(patterns: Patterns, cells: Labels, shape: tuple[int, ...]) -> Iterator[Ends]:
    """For each pair of levels, give their mean patterns in each fold and context."""
    return combinations(np.split(class_means(patterns, cells, prod(shape)), shape[0], axis=1), 2)


def _ends_by_half(
    patterns: Patterns,
    cells: Labels,
    shape: tuple[int, ...],
    pairs: Iterable[tuple[int, int]] | None = None,
) -> Iterator[Ends]:
    """Give the same in each half and context, for all pairs of levels or for some.

    A fold weighs as much in one level's mean as in the other's, so that its baseline cancels.
    """
    level, fold, context = np.unravel_index(cells.clip(0), shape)
    counts = count_classes(cells, prod(shape)).reshape(-1, *shape)
    place = np.arange(len(cells))[:, None], slice(None), fold, context
    sizes = counts[place]  # (rounds, trials, levels), in each trial's fold and context
    for pair in pairs or combinations(range(shape[0]), 2):
        second = level == pair[1]
        one, other = sizes[..., pair[0]], sizes[..., pair[1]]
        weights = np.where(second, one, other) / (one + other).clip(1)
        classes = np.ravel_multi_index((second, fold % 2, context), (2, 2, shape[2]))
        classes[(cells < 0) | ~(second | (level == pair[0]))] = -1
        means = class_means(patterns, classes, 4 * shape[2], weights)
        yield means[:, : 2 * shape[2]], means[:, 2 * shape[2] :]


def _even(cells: Labels, shape: tuple[int, ...], rounds: int, rng: np.random.Generator) -> Labels:
    """Undersample the levels within each fold and context. Returns cells (rounds, trials)."""
    level, fold, context = np.unravel_index(cells.clip(0), shape)
    chosen = np.zeros((rounds, len(cells)), dtype=bool)
    for number in np.unique(fold[cells >= 0]):
        here = (fold == number) & (cells >= 0)
        by_context = np.where(context[here] == np.arange(shape[2])[:, None], level[here], -1)
        chosen[:, here] = undersample(by_context, rounds, rng).max(axis=0)
    return np.where(chosen, cells, -1)


def _cosines(first: Values, second: Values) -> Values:
    """Compare the vectors from ``second`` to ``first``, which are (rounds, vectors, features)."""
    lengths = np.linalg.norm(first - second, axis=-1, keepdims=True)
    size = np.nan_to_num(np.linalg.norm(first, axis=-1)).max()
    directions = (first - second) / np.where(lengths <= ROUNDING * size, np.inf, lengths)
    return np.asarray(directions @ directions.mT)


def _mean_cosines(first: Values, second: Values, pairs: Values) -> Values:
    """Average over the rounds and each set of weighted ``pairs`` (sets, vectors, vectors)."""
    cosines = _cosines(first, second)
    weights = pairs[:, None] * ~np.isnan(cosines)
    total = weights.sum(axis=(1, 2, 3))
    summed = (weights * np.nan_to_num(cosines)).sum(axis=(1, 2, 3))
    return np.asarray(summed / np.where(total > 0, total, np.nan))


def best_pairing(data: Dataset, variable: str) -> Values:
    """Return the parallelism of a derived variable, whose cells have no natural partners.

    It is the largest over all ways to pair the cells of two levels, and so lies above 0 by chance.
    The vectors are `parallelism`'s ``between_halves``. Returns (labellings,), with NaN if there are
    over MAX_PAIRINGS.
    """
    levels = cells_by_level(data.design, variable)
    pairs = [sorted(pair, key=len) for pair in combinations(levels, 2)]
    if any(perm(len(more), len(fewer)) > MAX_PAIRINGS for fewer, more in pairs):
        return np.full(len(data.cells()), np.nan)
    scores = [[_best_cosine(data, cells, *pair) for pair in pairs] for cells in data.cells()]
    return np.array([mean_of_known(np.array(by_pair), 0) for by_pair in scores])


def _best_cosine(data: Dataset, cells: Labels, fewer: Labels, more: Labels) -> float:
    """Return the highest mean cosine over all ways to pair the cells ``fewer`` with ``more``."""
    names, folds = np.unique(data.folds, return_inverse=True)
    shape = (prod(data.design.shape), len(names), 1)
    rounds = np.ravel_multi_index((cells, folds, 0), shape)[None]
    ends = _ends_by_half(data.patterns, rounds, shape, product(fewer, more))
    first, second = (np.concatenate(end, axis=1) for end in zip(*ends, strict=True))
    cosines = _cosines(first, second)[0, ::2, 1::2]  # of one half with the other
    partners = np.array([*permutations(range(len(more)), len(fewer))])
    vectors = partners + len(more) * np.arange(len(fewer))  # their places in the product
    one, other = np.nonzero(~np.eye(len(fewer), dtype=bool))
    return float(np.fmax.reduce(mean_of_known(cosines[vectors[:, one], vectors[:, other]], 1)))
