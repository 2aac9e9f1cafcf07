"""Values that repeat: whole trials that are copies, and features that hardly ever change."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from taskgeom.geometry.dataset import Labels, Values

BY_CHANCE = 0.001  # the probability under which two equal trials in a dataset are no coincidence


def find_copies(patterns: Values, cells: Labels) -> NDArray[np.bool_]:
    """Mark each of (trials, times, features) that repeats an earlier one of its cell by no chance.

    Sparse counts are often equal by chance, and a model's noiseless states always are. How often
    follows from how common each of a pattern's values is in its cell.

    That overrates the evidence where one spike enters many bins. So there are no copies unless
    some repeat is beyond such doubt: it is too rare even if each feature's whole time course
    counts as one value, or no other trial shares half of its values.

    Example:
        >>> patterns = np.random.default_rng(0).normal(size=(9, 1, 20))
        >>> np.flatnonzero(find_copies(patterns[[*range(9), 3]], np.zeros(10, int)))
        array([9])
    """
    equal = defaultdict(list)
    for trial, (cell, pattern) in enumerate(zip(cells.tolist(), patterns, strict=True)):
        equal[cell, hash(pattern.tobytes())].append(trial)
    repeated = [trials for trials in equal.values() if len(trials) > 1]
    copies, beyond_doubt = np.zeros(len(patterns), dtype=bool), False
    for first, *later in repeated if patterns[:1].size > 1 else []:  # one value is never evidence
        same = patterns[cells == cells[first]] == patterns[first]
        too_rare = BY_CHANCE / (len(same) * len(patterns))
        if same.mean(axis=0).prod() >= too_rare:
            continue
        copies[later] = True
        if not beyond_doubt:
            shared = np.delete(patterns == patterns[first], [first, *later], 0).mean(axis=(1, 2))
            beyond_doubt = same.all(axis=1).mean(axis=0).prod() < too_rare or shared.max() < 0.5
    return copies & beyond_doubt


def activity(patterns: Values) -> Values:
    """Return the share of pairs of trials in which each feature of (..., trials, features) differs.

    That is 1 for a continuous signal, and about twice the mean count for a neuron that seldom
    fires. It does not depend on the feature's unit.

    Example:
        >>> activity(np.array([[0, 0.1], [0, 0.7], [0, 0.2], [1, 0.4]]))
        array([0.5, 1. ])
    """
    ordered, trials = np.sort(patterns.mT), patterns.shape[-2]
    place = np.arange(1, trials, dtype=np.int32)
    # A value is tied with all that lie between it and the last change.
    last_change = np.maximum.accumulate(place * (ordered[..., 1:] != ordered[..., :-1]), axis=-1)
    return np.asarray(1 - (place - last_change).sum(axis=-1) / max(1, trials * (trials - 1) / 2))
