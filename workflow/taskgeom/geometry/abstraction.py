"""Whether a factor's code stays the same across the levels of another (Bernardi et al., 2020).

Throughout, ``patterns`` is (trials, features), and ``factor``, ``context`` and ``groups`` are
(trials,), with the levels of the first two counted from 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.balance import Labels, mean_of_known
from taskgeom.geometry.decoding import Decoder, Patterns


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


def _levels(labels: Labels) -> int:
    return max(2, int(labels.max(initial=0)) + 1)
