"""Undersampling, so that no class wins by its size."""

import numpy as np
from numpy.typing import NDArray


def undersample(
    labels: NDArray[np.integer], rounds: int, rng: np.random.Generator
) -> NDArray[np.bool_]:
    """Choose, in each round, as many trials of every class as the rarest has.

    ``labels`` is (trials,), and a negative one is never chosen. Returns (rounds, trials).
    """
    chosen = np.zeros((rounds, len(labels)), dtype=bool)
    classes, counts = np.unique(labels[labels >= 0], return_counts=True)
    for label, count in zip(classes, counts, strict=True):
        tickets = np.broadcast_to(np.arange(count) < counts.min(), (rounds, count))
        chosen[:, labels == label] = rng.permuted(tickets, axis=1)
    return chosen
