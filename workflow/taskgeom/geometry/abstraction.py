"""Whether a factor's code stays the same across the levels of another (Bernardi et al., 2020).

Throughout, ``patterns`` is (trials, features), and ``factor``, ``context`` and ``groups`` are
(trials,), with the levels of the first two counted from 0.
"""

import logging
from itertools import combinations
from typing import NamedTuple

import numpy as np

from taskgeom.geometry.balance import undersample
from taskgeom.geometry.decoding import Decoder, Labels, Patterns

log = logging.getLogger(__name__)


class Generalisation(NamedTuple):
    """Accuracies (0-1, chance 0.5) of the same decoders, on a held-out group."""

    ccgp: float  # in the contexts that they were not trained in
    within: float  # in the context that they were trained in


def cross_condition_generalisation(
    decoder: Decoder, patterns: Patterns, factor: Labels, context: Labels, groups: Labels
) -> Generalisation:
    """Train each level of the factor against the rest in one context, and test it in every one."""
    labels = (factor == np.unique(factor)[:, None]).astype(np.int64)
    members = [context == level for level in np.unique(context)]
    if len(members) < 2:
        return Generalisation(np.nan, np.nan)
    scores = np.array([decoder.transfer(patterns, labels, groups, m, members) for m in members])
    same = np.eye(len(members), dtype=bool)
    return Generalisation(float(scores[~same].mean()), float(scores[same].mean()))


def parallelism(
    patterns: Patterns,
    factor: Labels,
    context: Labels,
    groups: Labels,
    rounds: int,
    rng: np.random.Generator,
) -> float:
    """Return the mean cosine between one context's and another's vector from level to level.

    Each group gives its own cell means, from equally many trials per cell. A group that lacks a
    cell is left out and logged; with no group left, the result is NaN.
    """
    shape = (max(2, int(factor.max(initial=0)) + 1), max(2, int(context.max(initial=0)) + 1))
    cells, every_cell = np.ravel_multi_index((factor, context), shape), np.arange(np.prod(shape))
    cosines = []
    for group in np.unique(groups):
        here = groups == group
        if not np.isin(every_cell, cells[here]).all():
            log.warning("Group %s lacks a cell: parallelism omits it.", group)
            continue
        members = undersample(cells[here], rounds, rng)[:, None] & (
            cells[here] == every_cell[:, None]
        )
        members = members.reshape(rounds, *shape, -1).astype(np.float64)
        # Sums serve as means. Vectors stay weights on trials, so no cost grows with the features.
        features = patterns[here].astype(np.float64)
        gram = features @ features.T
        for first, second in combinations(range(shape[0]), 2):
            vectors = members[:, first] - members[:, second]  # (rounds, contexts, trials)
            inner = vectors @ gram @ vectors.transpose(0, 2, 1)
            for a, b in combinations(range(shape[1]), 2):
                cosines.append(inner[:, a, b] / np.sqrt(inner[:, a, a] * inner[:, b, b]))
    return float(np.mean(cosines)) if cosines else np.nan
