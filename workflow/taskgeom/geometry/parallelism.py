"""The parallelism score of Bernardi et al. (2020): without noise, between and within groups."""

import logging
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.balance import Labels, mean_of_known, undersample
from taskgeom.geometry.centroids import class_means
from taskgeom.geometry.spectrum import ROUNDING

log = logging.getLogger(__name__)


class Parallelism(NamedTuple):
    """Mean cosines, which the same noise shrinks."""

    score: float  # between conditions
    ceiling: float  # within one condition: what a wholly parallel code would score


def parallelism_score(
    patterns: NDArray[np.floating], level: NDArray[np.integer], condition: NDArray[np.integer]
) -> float:
    """Return the mean cosine between one condition's and another's vector from level to level.

    ``patterns`` is (trials, features). ``level`` and ``condition`` are (trials,), from 0. A
    condition that lacks one of two levels sits that pair out, and NaN means that no pair is left.
    Levels that do not differ have no direction, and a cosine of 0.
    """
    shape = (int(level.max()) + 1, int(condition.max()) + 1)
    scores = []
    for first, second in combinations(_cell_means(patterns, (level, condition), shape), 2):
        vectors = (first - second)[~np.isnan(first[:, 0] + second[:, 0])]
        if (n := len(vectors)) > 1:
            lengths = np.linalg.norm(vectors, axis=1)
            real = lengths > ROUNDING * np.nanmax(np.linalg.norm(first, axis=1))
            total = (vectors[real] / lengths[real, None]).sum(axis=0)
            scores.append((total @ total - real.sum()) / (n * (n - 1)))
    return float(np.mean(scores)) if scores else np.nan


def parallelism_between_groups(
    patterns: NDArray[np.floating],
    level: NDArray[np.integer],
    condition: NDArray[np.integer],
    groups: NDArray[np.integer],
) -> Parallelism:
    """As `parallelism_score`, but a cosine takes its vectors from two ``groups`` (trials,).

    Noise that trials share, as within a block, makes their vectors parallel. Groups share none.
    """
    shape = (int(level.max()) + 1, int(groups.max()) + 1, int(condition.max()) + 1)
    group, within = np.indices(shape[1:]).reshape(2, -1)
    apart, same = group[:, None] < group, within[:, None] == within
    scores = []
    for first, second in combinations(_cell_means(patterns, (level, groups, condition), shape), 2):
        lengths = np.linalg.norm(first - second, axis=-1, keepdims=True)
        lengths[lengths <= ROUNDING * np.linalg.norm(first, axis=-1, keepdims=True)] = np.inf
        directions = ((first - second) / lengths).reshape(len(group), -1)
        cosines = directions @ directions.T
        scores.append([mean_of_known(cosines[apart & pairs], 0) for pairs in (~same, same)])
    return Parallelism(*mean_of_known(np.array(scores), 0).tolist())


def parallelism_within_groups(
    patterns: NDArray[np.floating],
    factor: Labels,
    context: Labels,
    groups: Labels,
    rounds: int,
    rng: np.random.Generator,
    weights: Mapping[int, float] | None = None,
) -> float:
    """As `parallelism_score`, but as study 2 has it: a cosine takes both vectors from one group.

    Each group gives its own cell means, from equally many trials of each level within a context,
    and counts by its entry in ``weights``, or equally. A group that lacks a cell is left out and
    logged; with no group left, the result is NaN.
    """
    shape = (max(2, int(factor.max()) + 1), max(2, int(context.max()) + 1))
    cells, every_cell = np.ravel_multi_index((factor, context), shape), np.arange(np.prod(shape))
    cosines, shares = [], []
    for group in np.unique(groups):
        here = groups == group
        if not np.isin(every_cell, cells[here]).all():
            log.warning("Group %s lacks a cell: parallelism omits it.", group)
            continue
        by_context = np.where(context == np.arange(shape[1])[:, None], factor, -1)[:, here]
        chosen = undersample(by_context, rounds, rng).max(axis=0)
        members = chosen[:, None] & (cells[here] == every_cell[:, None])
        members = members.reshape(rounds, *shape, -1).astype(np.float64)
        # Sums serve as means. Vectors stay weights on trials, so no cost grows with the features.
        features = patterns[here].astype(np.float64)
        gram = features @ features.T
        for first, second in combinations(range(shape[0]), 2):
            vectors = members[:, first] - members[:, second]  # (rounds, contexts, trials)
            inner = vectors @ gram @ vectors.transpose(0, 2, 1)
            for a, b in combinations(range(shape[1]), 2):
                cosines.append(inner[:, a, b] / np.sqrt(inner[:, a, a] * inner[:, b, b]))
                shares.append(1.0 if weights is None else weights[group])
    return float(np.average(cosines, 0, shares).mean()) if cosines else np.nan


def _cell_means(
    patterns: NDArray[np.floating], labels: tuple[NDArray[np.integer], ...], shape: tuple[int, ...]
) -> NDArray[np.float64]:
    """Return (*shape, features), with NaN for a cell without trials."""
    cells = np.ravel_multi_index(labels, shape)
    means = np.full((*shape, patterns.shape[1]), np.nan)
    means.reshape(-1, patterns.shape[1])[np.unique(cells)] = class_means(patterns, cells)
    return means
