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


def correlation_decoding(
    patterns: NDArray[np.floating], labels: NDArray[np.integer], folds: NDArray[np.integer]
) -> float:
    """Return the share of trials that correlate best with their own class's mean.

    ``patterns`` is (trials, features). ``folds`` (trials,) counts from 0, and a trial meets only
    the means of the other folds.
    """
    names, classes = np.unique(labels, return_inverse=True)
    n_folds = int(folds.max()) + 1
    sums = _sums(patterns, folds * len(names) + classes, n_folds * len(names))
    sums = sums.reshape(n_folds, len(names), -1)
    # Correlation ignores scale, so sums serve as means. A trial's own mean and spread are the same
    # against every class, so it needs no standardising.
    templates = sums.sum(axis=0) - sums
    templates -= templates.mean(axis=2, keepdims=True)
    templates /= np.maximum(np.linalg.norm(templates, axis=2, keepdims=True), 1e-300)
    correct = 0
    for fold, template in enumerate(templates):
        held_out = folds == fold
        correct += np.sum((patterns[held_out] @ template.T).argmax(axis=1) == classes[held_out])
    return float(correct / len(labels))


def _sums(
    patterns: NDArray[np.floating], classes: NDArray[np.integer], n_classes: int
) -> NDArray[np.float64]:
    trials = np.arange(len(classes))
    members = csr_array((np.ones(len(trials)), (classes, trials)), shape=(n_classes, len(trials)))
    return np.asarray(members @ patterns)
