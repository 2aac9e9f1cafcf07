"""Simulated experiments, each with one thing in it that is known to fool tests.

The two factors are named as study 2's. Neither is coded, unless the world's description says so.
"""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from taskgeom.geometry.balance import combine
from taskgeom.geometry.dataset import Values

WORLDS = (
    "white",  # independent noise, in equal cells
    "unbalanced",  # the first level of each factor is a third as common as another
    "unequal_noise",  # the first goal is as rare, and twice as noisy
    "slow",  # noise lasts over trials, and uncertainty comes in blocks
    "drift",  # the baseline drifts over runs, while the first goal grows rare
    "correlated",  # uncertainty is coded, and goes with the first goal
    "scales",  # the features' units differ up to a thousandfold
    "places",  # each cell has a mean of its own, at a random place in few dimensions
)
RUNS, PER_CELL, BLOCK = 4, 6, 4  # PER_CELL and BLOCK count trials
FEATURES, FEW_FEATURES = 30, 8
AUTOCORRELATION = 0.8
DRIFT = 0.5  # per run and feature, in noise SDs
CODE, PLACES = 2.5, 2.0  # the lengths of patterns, in noise SDs


def simulate(
    world: str, planted: str, rng: np.random.Generator, as_study2: bool = False
) -> tuple[Values, pd.DataFrame]:
    """Return patterns (trials, features), and ``goal uncertainty run block`` in order of time.

    ``planted`` is ``nothing``, an ``additive`` code of both factors, one of their ``xor``, or a
    ``mixed`` one with a pattern per cell. Each replaces the world's own code. There are two goals,
    or ``as_study2`` four, of which the last is non-specific. Goal type and uncertainty then come in
    blocks.
    """
    runs = [_schedule(world, run, as_study2, rng).assign(run=run) for run in range(RUNS)]
    labels = pd.concat(runs, ignore_index=True)
    goal, uncertainty, run = labels[["goal", "uncertainty", "run"]].to_numpy().T
    features = FEW_FEATURES if world == "places" else FEATURES

    def code(levels: np.ndarray, length: float) -> Values:
        axes = rng.standard_normal((levels.max() + 1, features))
        return np.asarray(length * axes[levels] / features**0.5)

    patterns = rng.standard_normal((len(labels), features))
    if world == "unequal_noise":
        patterns[goal == 0] *= 2
    elif world == "slow":
        patterns[1:] *= np.sqrt(1 - AUTOCORRELATION**2)
        patterns = lfilter([1], [1, -AUTOCORRELATION], patterns, axis=0)
    elif world == "drift":
        patterns += DRIFT * run[:, None] * rng.standard_normal(features)
    if planted == "additive":
        patterns += code(goal, CODE) + code(uncertainty, CODE)
    elif planted == "xor":
        patterns += code(goal ^ uncertainty, CODE)
    elif planted == "mixed":
        patterns += code(2 * goal + uncertainty, CODE)
    elif world == "correlated":
        patterns += code(uncertainty, CODE)
    elif world == "places":
        patterns += code(2 * goal + uncertainty, PLACES)
    if world == "scales":
        patterns *= 10 ** rng.uniform(0, 3, features)
    return patterns, labels


def _schedule(world: str, run: int, as_study2: bool, rng: np.random.Generator) -> pd.DataFrame:
    """Deal one run's trials."""
    odds = np.ones((4 if as_study2 else 2, 2))
    if world in ("unbalanced", "unequal_noise"):
        odds[0] /= 3
    if world == "unbalanced":
        odds[:, 0] /= 3
    elif world == "drift":
        odds[0] *= 3 ** np.linspace(1, -1, RUNS)[run]
    elif world == "correlated":
        odds[0, 1] = odds[1:, 0] = 1 / 3
    counts = np.rint(PER_CELL * odds / odds.mean()).astype(int).ravel()
    goal, uncertainty = np.divmod(rng.permutation(np.repeat(np.arange(len(counts)), counts)), 2)
    trials = pd.DataFrame({"goal": goal, "uncertainty": uncertainty})
    kind = np.where(goal == 3, 2, 0) + uncertainty  # the goal's type, and uncertainty
    size = BLOCK if as_study2 or world == "slow" else 1
    block = combine(kind, trials.groupby(kind).cumcount().to_numpy() // size)
    trials["block"] = rng.permutation(block.max() + 1)[block]
    return trials.sort_values("block", kind="stable")
