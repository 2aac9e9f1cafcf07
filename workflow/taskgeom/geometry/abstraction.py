"""Whether a factor's code stays the same across the levels of another (Bernardi et al., 2020).

Throughout, ``patterns`` is (trials, features), and ``factor``, ``context`` and ``groups`` are
(trials,), with the levels of the first two counted from 0.
"""

import logging
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.balance import Labels, undersample
from taskgeom.geometry.decoding import Decoder, Patterns, mean_of_known

log = logging.getLogger(__name__)


class Generalisation(NamedTuple):
    """Accuracies (0-1, chance 0.5) of the same decoders, on a held-out group."""

    ccgp: NDArray[np.float64]  # (...): in the context that they were not trained in
    within: NDArray[np.float64]  # (contexts, ...): in each one that they were trained in


def cross_condition_generalisation(
    decoder: Decoder,
    patterns: Patterns,
    factor: Labels,
    context: Labels,
    groups: Labels,
    balance_cells: bool = False,
) -> Generalisation:
    """Train each level of the factor against the rest in all contexts but one, and test in each.

    ``factor`` and ``context`` may be (..., trials), for several labellings at once. A score that
    no fold can give is left out of the means.
    """
    levels, contexts = _levels(factor), _levels(context)
    positives = np.arange(levels) if levels > 2 else np.array([1])
    sides = (factor[..., None, :] == positives[:, None]).astype(np.int16)
    context, cells = context[..., None, :], (factor * contexts + context)[..., None, :]

    def rows(labels: Labels) -> Labels:
        return np.broadcast_to(labels, sides.shape).reshape(-1, len(groups))

    tests = np.array([rows(np.where(context == level, sides, -1)) for level in range(contexts)])
    strata = rows(cells) if balance_cells else None
    scores = np.array(
        [
            decoder.transfer(
                patterns, np.where(left_out >= 0, -1, rows(sides)), tests, groups, strata
            )
            for left_out in tests
        ]
    )
    scores = scores.reshape(contexts, contexts, *sides.shape[:-1])  # left out, tested, ..., level
    same = np.eye(contexts).reshape(contexts, contexts, *[1] * (sides.ndim - 1)) > 0
    ccgp = mean_of_known(np.where(same, scores, np.nan), axis=(0, 1, -1))
    return Generalisation(ccgp, mean_of_known(np.where(same, np.nan, scores), axis=(0, -1)))


def parallelism(
    patterns: Patterns,
    factor: Labels,
    context: Labels,
    groups: Labels,
    rounds: int,
    rng: np.random.Generator,
    weights: Mapping[int, float] | None = None,
) -> float:
    """Return the mean cosine between one context's and another's vector from level to level.

    Each group gives its own cell means, from equally many trials of each level within a context,
    and counts by its entry in ``weights``, or equally. A group that lacks a cell is left out and
    logged; with no group left, the result is NaN.
    """
    shape = (_levels(factor), _levels(context))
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


def _levels(labels: Labels) -> int:
    return max(2, int(labels.max(initial=0)) + 1)
