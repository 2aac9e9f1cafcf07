"""Transitive inference across a delay, after Kay et al. (PLOS Computational Biology, 2024).

Seven items have a hidden order. Two are shown one after the other, and the network says which is
higher. It is taught on neighbours alone, and all other pairs are held out.
"""

from itertools import permutations

import numpy as np

ITEMS, INPUTS = 7, 100
TIMES = ["first", "delay 1", "delay 2", "delay 3", "second", "wait", "choice"]


def transitive(rng):
    items = rng.normal(size=(ITEMS, INPUTS))  # random, so that no input hints at the order
    first, second = np.array([*permutations(range(ITEMS), 2)]).T
    inputs = np.zeros((len(first), len(TIMES), INPUTS))
    inputs[:, 0], inputs[:, 4] = items[first], items[second]
    return {
        "inputs": inputs,
        "targets": first < second,
        "labels": {"first": first, "second": second, "choice": first < second},
        "held_out": abs(first - second) > 1,
        "times": TIMES,
    }
