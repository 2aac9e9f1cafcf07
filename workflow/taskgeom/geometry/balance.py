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
    classes = [np.flatnonzero(labels == label) for label in range(labels.max(initial=-1) + 1)]
    classes = [members for members in classes if len(members)]
    rarest = min(map(len, classes), default=0)
    for members in classes:
        if len(members) > rarest:
            members = members[rng.random((rounds, len(members))).argsort()[:, :rarest]]
        chosen[np.arange(rounds)[:, None], members] = True
    return chosen
