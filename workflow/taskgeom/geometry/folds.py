"""Ways to deal trials into the folds of a cross-validation. Folds are numbered from 0."""

import numpy as np

from taskgeom.geometry.balance import combine, random_order
from taskgeom.geometry.dataset import Labels


def stratified_folds(labels: Labels, n_folds: int, rng: np.random.Generator | None) -> Labels:
    """Deal each class's trials into folds at random, or without ``rng`` in consecutive runs.

    ``labels`` is (trials,). Returns a fold per trial.

    Example:
        >>> stratified_folds(np.array([0, 0, 1, 1]), 2, None)
        array([0, 1, 0, 1])
    """
    folds, dealt = np.empty(len(labels), dtype=np.int64), np.arange(len(labels)) % n_folds
    if rng is None:
        folds[np.argsort(labels, kind="stable")] = dealt[np.lexsort((dealt, np.sort(labels)))]
    else:
        folds[random_order(labels, 1, rng)[0]] = dealt
    return folds


def alternating_folds(labels: Labels, n_folds: int) -> Labels:
    """Deal each class's trials into folds in turn, as cards are dealt. No seed changes them.

    Example:
        >>> alternating_folds(np.array([0, 0, 0, 0, 1, 1]), 2)
        array([0, 1, 0, 1, 0, 1])
    """
    return np.asarray(labels.argsort(kind="stable").argsort() % n_folds)


def stretches(labels: Labels, n_folds: int) -> Labels | None:
    """Cut the trials into equal stretches of time. Returns None if one of them lacks a class."""
    folds = np.arange(len(labels)) * n_folds // len(labels)
    complete = combine(folds, labels).max() + 1 == n_folds * len(np.unique(labels))
    return folds if complete else None


def grouped_folds(groups: Labels, n_folds: int, rng: np.random.Generator) -> Labels:
    """Deal whole groups into folds at random.

    ``groups`` is (trials,), with numbers from 0 and no gaps. Returns a fold per trial.
    """
    return np.asarray(rng.permutation(int(groups.max()) + 1)[groups] % n_folds)


def draw_from_folds(
    labels: Labels,
    n_folds: int,
    rng: np.random.Generator,
    *,
    label: Labels,
    fold: Labels,
    place: Labels,
) -> Labels:
    """Deal each class's trials into folds at random, and look up trials by where they fell.

    Unlike in `stratified_folds`, every class starts at fold 0.

    Args:
        labels: Each trial's class, (trials,).
        n_folds: How many folds there are.
        rng: What shuffles the trials.
        label: The class of each trial that is wanted. It broadcasts with the next two.
        fold: Its fold.
        place: Its place among that class's trials in that fold. Past the last, they repeat.

    Returns:
        The wanted trials' numbers. A class with fewer trials than folds repeats them across folds.
    """
    (order,) = random_order(labels, 1, rng)
    counts = np.bincount(labels, minlength=label.max() + 1)
    starts = counts.cumsum() - counts
    sizes = counts.clip(1).astype(np.int32)[label]  # in which division is quicker
    fold, place = fold.astype(np.int32), place.astype(np.int32)
    in_fold = ((sizes - fold + n_folds - 1) // n_folds).clip(1)
    in_class = (fold + n_folds * (place % in_fold)) % sizes
    return np.asarray(order.take(starts[label] + in_class, mode="wrap"))
