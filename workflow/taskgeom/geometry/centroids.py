"""Class means, and decoding by the nearest of them."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def class_means(patterns: NDArray[np.floating], labels: NDArray[np.integer]) -> NDArray[np.float64]:
    """Average (trials, features) by label into (classes, features), in sorted order of label."""
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return _sums(patterns, classes, len(counts)) / counts[:, None]


def stratified_folds(
    labels: NDArray[np.integer], n_folds: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Deal each class's trials at random into folds. Returns a fold number per trial."""
    folds = np.empty(len(labels), dtype=np.int64)
    folds[np.lexsort((rng.random(len(labels)), labels))] = np.arange(len(labels)) % n_folds
    return folds


def nearest_mean_decoding(
    patterns: NDArray[np.floating],
    labels: NDArray[np.integer],
    folds: NDArray[np.integer],
    distance: str = "correlation",
) -> float:
    """Return the share of trials that are nearest to their own class's mean.

    ``patterns`` is (trials, features). ``folds`` (trials,) counts from 0, and a trial meets only
    the means of the other folds. ``distance`` is ``correlation`` or ``euclidean``.
    """
    names, classes = np.unique(labels, return_inverse=True)
    shape = (int(folds.max()) + 1, len(names))
    cells = np.ravel_multi_index((folds, classes), shape)
    sums = _sums(patterns, cells, shape[0] * shape[1]).reshape(*shape, -1)
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    counts = counts.sum(axis=0) - counts
    means = (sums.sum(axis=0) - sums) / np.maximum(counts, 1)[:, :, None]
    # A trial's own mean and length are the same against every class, so either distance comes down
    # to a product and an offset.
    offsets = np.where(counts > 0, 0, -np.inf)
    if distance == "correlation":
        means -= means.mean(axis=2, keepdims=True)
        means /= np.maximum(np.linalg.norm(means, axis=2, keepdims=True), 1e-300)
    else:
        offsets -= (means**2).sum(axis=2) / 2
    correct = 0
    for fold in range(shape[0]):
        held_out = folds == fold
        scores = patterns[held_out] @ means[fold].T
        scores += offsets[fold]
        correct += np.sum(scores.argmax(axis=1) == classes[held_out])
    return float(correct / len(labels))


def _sums(
    patterns: NDArray[np.floating], classes: NDArray[np.integer], n_classes: int
) -> NDArray[np.float64]:
    trials = np.arange(len(classes))
    members = csr_array((np.ones(len(trials)), (classes, trials)), shape=(n_classes, len(trials)))
    return np.asarray(members @ patterns)
