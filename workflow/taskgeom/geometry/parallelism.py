"""The parallelism score of Bernardi et al. (2020)."""

import logging
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, permutations
from math import ceil, perm, prod
from typing import Literal, NamedTuple

import numpy as np

from taskgeom.geometry.balance import count_classes, undersample
from taskgeom.geometry.dataset import (
    ROUNDING,
    Dataset,
    Design,
    Labels,
    Patterns,
    Values,
    class_means,
)
from taskgeom.geometry.decoding import cells_by_level
from taskgeom.geometry.halves import (
    RELIABLE,
    Halves,
    halves,
    noise_dimensions,
    shrunk,
    squared_distances,
)
from taskgeom.stats.means import mean_of_known

log = logging.getLogger(__name__)

AT_ONCE = 200_000  # values of the mean patterns, over the labellings that are taken together
# Up to so many pairings, which is eight cells a side, all are tried.
MAX_PAIRINGS = 40_320

Ends = tuple[Values, Values]  # of vectors, each (rounds, vectors, features)
Pairing = tuple[Labels, Labels]  # the cells at the two ends of some vectors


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
            ignores the folds, which suits the networks of study 1, and is taken for all data that
            is noiseless.
        undersampling: Rounds and their generator, to take equally many trials of each level within
            a fold and context. Without it, every trial counts.
    """
    across = data.design.others(factor) if across is None else across
    vectors = "pooled" if data.noiseless else vectors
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

    cells = np.ravel_multi_index((data.labels(factor), folds, data.cells(across)), shape)
    if vectors == "within_folds":
        whole = count_classes(cells, prod(shape)).reshape(-1, *shape).min(axis=(1, 3)) > 0
        for name in names[np.nonzero(~whole)[1]]:
            log.warning("Group %s lacks a cell: parallelism omits it.", name)
        cells = np.where(whole[:, folds], cells, -1)
    results, features = [], data.patterns.shape[1]
    size = 1 if undersampling else max(1, AT_ONCE // (prod(shape) * max(features, shape[2])))
    for some in np.array_split(cells, ceil(len(cells) / size)):
        rounds = some if undersampling is None else _even(some[0], shape, *undersampling)
        ends = (_ends_by_half if halved else _ends_by_fold)(data.patterns, rounds, shape)
        scores = [_mean_cosines(first, second, pairs, len(some)) for first, second in ends]
        results.append(mean_of_known(np.reshape(scores, (-1, 2, len(some))), 0))
    score, ceiling = np.concatenate(results, axis=1)
    return Parallelism(score, np.ones_like(score) if data.noiseless else ceiling)


def _ends_by_fold(patterns: Patterns, cells: Labels, shape: tuple[int, ...]) -> Iterator[Ends]:
    """For each pair of levels, give their mean patterns in each fold and context."""
    return combinations(np.split(class_means(patterns, cells, prod(shape)), shape[0], axis=1), 2)


def _ends_by_half(patterns: Patterns, cells: Labels, shape: tuple[int, ...]) -> Iterator[Ends]:
    """Give the same in each half and context.

    A fold weighs as much in one level's mean as in the other's, so that its baseline cancels.
    """
    level, fold, context = np.unravel_index(cells.clip(0), shape)
    counts = count_classes(cells, prod(shape)).reshape(-1, *shape)
    place = np.arange(len(cells))[:, None], slice(None), fold, context
    sizes = counts[place]  # (rounds, trials, levels), in each trial's fold and context
    for pair in combinations(range(shape[0]), 2):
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


def _mean_cosines(first: Values, second: Values, pairs: Values, labellings: int) -> Values:
    """Average each labelling's rounds over each set of weighted ``pairs`` (sets, vectors, vectors).

    Returns (sets, labellings).
    """
    cosines = _cosines(first, second).reshape(labellings, -1, *pairs.shape[1:])
    weights = pairs[:, None, None] * ~np.isnan(cosines)
    total = weights.sum(axis=(2, 3, 4))
    summed = (weights * np.where(np.isnan(cosines), 0, cosines)).sum(axis=(2, 3, 4))
    return np.asarray(summed / np.where(total > 0, total, np.nan))


def corrected_parallelism(data: Dataset, variable: str, alpha: float = RELIABLE) -> float:
    """Return the mean cosine between the true vectors of a factor or a derived variable.

    Noise lengthens vectors, and so shrinks `parallelism`. Here their lengths are taken across
    `halves` too, which is Spearman's (1904) correction for attenuation. The estimate scatters
    around the truth, and so can pass 1. A vector that noise alone gives with a probability over
    ``alpha`` has no direction and sits out, and NaN means that no two are left.
    """
    pairings: list[Pairing]
    if variable in data.design.sizes:
        split = halves(data)
        cells = np.arange(prod(data.design.shape)).reshape(data.design.shape)
        by_level = np.moveaxis(cells, [*data.design.sizes].index(variable), 0)
        pairings = [*combinations(by_level.reshape(len(by_level), -1), 2)]
    else:
        split = halves(data, splits=1)
        pairings = _best_pairings(data.design, variable, split)
    pairings = [(a[split.linked[a, b]], b[split.linked[a, b]]) for a, b in pairings]
    if not (pairings := [(a, b) for a, b in pairings if len(a) > 1]):
        return np.nan
    starts, ends = np.concatenate(pairings, axis=1)
    signal, dimensions = split.signal, noise_dimensions(data)
    lengths, noise = (squared_distances(part)[starts, ends] for part in (signal, split.noise))
    # One squared length is noisy, and to divide by it would bias the cosine. So the vectors lend
    # each other strength, as far as their lengths differ by chance alone.
    error = (2 + 2 / split.repeats) * noise**2 + 4 * noise * max(lengths.mean(), 0)
    lengths, kept = shrunk(lengths, error.mean() / dimensions)
    independent = min(len(starts), len({*starts, *ends}) - len(pairings[0][0]))
    pooled = 1 / (kept + (1 - kept) / max(1, independent))
    bar = split.bar(kept * noise + (1 - kept) * noise.mean(), pooled * dimensions, alpha)
    lengths = np.sqrt(np.where(lengths > bar, lengths, np.nan))
    by_pairing = np.split(lengths, np.cumsum([len(a) for a, _ in pairings])[:-1])
    scores = [
        _mean_apart(_of_vectors(signal, *pairing) / np.outer(length, length))
        for pairing, length in zip(pairings, by_pairing, strict=True)
    ]
    return float(mean_of_known(np.array(scores), 0))


def best_pairing(data: Dataset, variable: str) -> Values:
    """Return the parallelism of a derived variable, whose cells have no natural partners.

    The cells of each two levels are paired so that their vectors are most parallel, and so the
    score lies above 0 by chance. As in `parallelism`, a cosine compares two halves of the folds.
    Returns (labellings,).
    """
    results = []
    for cells in data.cells():
        split, scores = halves(data, cells, splits=1), []
        for a, b in _best_pairings(data.design, variable, split):
            first, second = (_lengths(half[0], split)[a, b] for half in (split.first, split.second))
            scores.append(
                _mean_apart(_of_vectors(split.between[0], a, b) / np.outer(first, second))
            )
        results.append(mean_of_known(np.array(scores), 0))
    return np.array(results)


def _of_vectors(products: Values, starts: Labels, ends: Labels) -> Values:
    """Turn the cells' inner products into those of the vectors between some of them."""
    rows = products[starts] - products[ends]
    return np.asarray(rows[:, starts] - rows[:, ends])


def _lengths(products: Values, split: Halves) -> Values:
    """Return (cells, cells). Cells that do not differ get infinity, and so cosines of 0."""
    squares = squared_distances(products)
    return np.sqrt(
        np.where(split.linked, np.where(squares > split.rounding, squares, np.inf), np.nan)
    )


def _mean_apart(cosines: Values) -> float:
    return float(mean_of_known(cosines[~np.eye(len(cosines), dtype=bool)], 0))


def _best_pairings(design: Design, variable: str, split: Halves) -> list[Pairing]:
    """Pair the cells of each two levels.

    The choice rests on the products within each half, and the score on those between the halves.
    Otherwise the best of many pairings would win by its noise.
    """
    products = split.first[0] + split.second[0]
    inverse_lengths = np.nan_to_num(1 / _lengths(products, split))
    levels = [cells[split.linked[cells, cells]] for cells in cells_by_level(design, variable)]
    pairings = []
    for fewer, more in (sorted(pair, key=len) for pair in combinations(levels, 2)):
        if len(fewer) < 2:
            partners = more[None, : len(fewer)]
        elif perm(len(more), len(fewer)) <= MAX_PAIRINGS:
            partners = more[_all_partners(len(more), len(fewer))]
        else:
            partners = _climb(products, inverse_lengths, fewer, more)
        sums = _resultants(inverse_lengths, fewer, partners)
        directions = np.count_nonzero(inverse_lengths[fewer, partners], axis=1)
        # The squared length of a sum of unit vectors is their number plus all their cosines.
        best = (np.vecdot(sums @ products, sums) - directions).argmax()
        pairings.append((fewer, partners[best]))
    return pairings


@lru_cache(maxsize=8)
def _all_partners(choices: int, places: int) -> Labels:
    return np.array([*permutations(range(choices), places)])


def _resultants(inverse_lengths: Values, starts: Labels, partners: Labels) -> Values:
    """Write each pairing's sum of unit vectors as weights of the cells: (pairings, cells)."""
    weights = np.zeros((len(partners), len(inverse_lengths)))
    weights[:, starts] = inverse_lengths[starts, partners]
    np.put_along_axis(weights, partners, -weights[:, starts], axis=1)
    return weights


def _climb(products: Values, inverse_lengths: Values, fewer: Labels, more: Labels) -> Labels:
    """Return some good partners (pairings, fewer), where there are too many to try.

    Each step solves an assignment problem: which pairing points most along a direction? Its own
    mean direction is the next, so no step loses. The climbs start from the direction between the
    levels' means, and from those between one cell and each possible partner.
    """
    from scipy.optimize import linear_sum_assignment  # slow to import, and few designs need it

    cells, scale = np.eye(len(products)), inverse_lengths[np.ix_(fewer, more)]
    starts = [
        cells[fewer].mean(axis=0) - cells[more].mean(axis=0),
        *(cells[fewer[0]] - cells[more]),
    ]
    seen: dict[bytes, Labels] = {}
    for direction in starts:
        while True:
            heights = products @ direction
            gains = (heights[fewer, None] - heights[more]) * scale
            partners = more[linear_sum_assignment(gains, maximize=True)[1]]
            if partners.tobytes() in seen:
                break
            seen[partners.tobytes()] = partners
            (direction,) = _resultants(inverse_lengths, fewer, partners[None])
    return np.array([*seen.values()])
