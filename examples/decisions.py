"""Context-dependent decisions, after Mante, Sussillo, Shenoy and Newsome (Nature, 2013).

Noisy evidence of motion and of colour arrives together, and a cue says which one to report. The
paper holds no trial out. We hold out a third of the pairs of motion and colour, in both contexts.
"""

from itertools import product

import numpy as np

COHERENCES = np.array([-0.5, -0.15, -0.05, 0.05, 0.15, 0.5])
REPEATS, NOISE = 16, 0.1
TIMES = ["cue", *(f"dots {step}" for step in range(1, 8)), "delay", "choice"]


def decisions(rng):
    context, motion, colour, _ = np.array(
        [*product(range(2), range(6), range(6), range(REPEATS))]
    ).T
    evidence = COHERENCES[np.stack([motion, colour], axis=1)]
    inputs = np.zeros((len(context), len(TIMES), 4))
    inputs[:, :, :2] = np.eye(2)[context, None]
    inputs[:, 1:8, 2:] = rng.normal(evidence[:, None], NOISE, (len(context), 7, 2))
    choice = np.where(context == 0, evidence[:, 0], evidence[:, 1]) > 0
    targets = np.full((len(context), len(TIMES)), -1)
    targets[:, -2:] = choice[:, None]  # the answer is due from the delay on
    return {
        "inputs": inputs,
        "targets": targets,
        "labels": {"context": context, "motion": motion, "colour": colour, "choice": choice},
        "held_out": (motion + colour) % 3 == 0,
        "times": TIMES,
    }
