"""Simulated experiments, each with one thing in it that is known to fool tests.

The two factors are named as study 2's. Neither is coded, unless the world's description says so.
"""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from taskgeom.geometry.balance import combine
from taskgeom.geometry.dataset import Values

RUNS, PER_CELL, BLOCK = 4, 6, 4  # PER_CELL and BLOCK count trials
FEATURES, FEW_FEATURES = 30, 8
AUTOCORRELATION = 0.8
DRIFT = 0.5  # per run and feature, in noise SDs
NOISIER = {"unequal_noise": 2, "slightly_unequal": 1.1}
# The drift from a run's middle to its end in noise SDs, and the second goal's delay in runs.
LATE = {"late": (1.0, 0.3), "faintly_late": (0.15, 0.2)}
BUSY, QUIET = 6, 0.1  # spikes per trial
CODE, PLACES, SLOPE = 2.5, 2.0, 1.5  # the lengths of patterns, in noise SDs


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
    if world in NOISIER:
        patterns[goal == 0] *= NOISIER[world]
    elif world in LATE:
        time = np.tile(np.linspace(-1, 1, len(runs[0])), RUNS)
        patterns += LATE[world][0] * np.outer(time, rng.standard_normal(features))
    elif world in ("slow", "xor_blocks"):
        patterns[1:] *= np.sqrt(1 - AUTOCORRELATION**2)
        patterns = lfilter([1], [1, -AUTOCORRELATION], patterns, axis=0)
    elif world == "drift":
        patterns += DRIFT * run[:, None] * rng.standard_normal(features)
    noise = patterns.copy()
    if planted == "additive" or (planted, world) == ("nothing", "additive"):
        patterns += code(goal, CODE) + code(uncertainty, CODE)
    elif planted == "xor":
        patterns += code(goal ^ uncertainty, CODE)
    elif planted == "mixed":
        patterns += code(2 * goal + uncertainty, CODE)
    elif world in ("correlated", "missing_cell"):
        patterns += code(uncertainty, CODE)
    elif world == "places":
        patterns += code(2 * goal + uncertainty, PLACES)
    if world == "scales":
        patterns *= 10 ** rng.uniform(0, 3, features)
    elif world == "sparse":  # a code changes the rate by as many SDs of the count
        rates = np.where(np.arange(features) % 3, QUIET, BUSY)
        patterns = rng.poisson((rates + np.sqrt(rates) * (patterns - noise)).clip(0)).astype(float)
    elif world == "copies":
        first, last = (
            np.flatnonzero(run == number)[: len(runs[0]) // 2] for number in (0, RUNS - 1)
        )
        patterns[last] = patterns[first]
        labels.loc[last, ["goal", "uncertainty"]] = np.c_[goal, uncertainty][first]
    return patterns, labels


def add_value(
    world: str, planted: str, patterns: Values, labels: pd.DataFrame, rng: np.random.Generator
) -> tuple[Values, Values]:
    """Return the patterns with any code of a continuous variable, and that variable.

    It goes with the world's flaw: it is as slow as the noise, rises with the drift, or follows a
    factor. Among ``places`` each cell codes it on an axis of its own.
    """
    goal, uncertainty, run = labels[["goal", "uncertainty", "run"]].to_numpy().T
    value = rng.standard_normal(len(labels))
    if world in ("slow", "xor_blocks"):
        value = lfilter([np.sqrt(1 - AUTOCORRELATION**2)], [1, -AUTOCORRELATION], value)
    elif world in LATE:
        value += np.tile(np.linspace(-1, 1, len(value) // RUNS), RUNS)
    elif world == "drift":
        value += run
    elif world in NOISIER:
        value *= 1 + (goal == 0)
    elif world in ("correlated", "missing_cell", "additive"):
        value += 2 * uncertainty
    axes = rng.standard_normal((4, patterns.shape[1])) * patterns.std(axis=0) * SLOPE
    axes /= patterns.shape[1] ** 0.5
    if planted != "nothing":
        return patterns + np.outer(value, axes[0]), value
    return patterns + (world == "places") * value[:, None] * axes[2 * goal + uncertainty], value


def _schedule(world: str, run: int, as_study2: bool, rng: np.random.Generator) -> pd.DataFrame:
    """Deal one run's trials."""
    odds = np.ones((4 if as_study2 else 2, 2))
    if world in ("unbalanced", *NOISIER):
        odds[0] /= 3
    if world == "unbalanced":
        odds[:, 0] /= 3
    elif world == "drift":
        odds[0] *= 3 ** np.linspace(1, -1, RUNS)[run]
    elif world == "correlated":
        odds[0, 1] = odds[1:, 0] = 1 / 3
    elif world == "missing_cell":
        odds[0, 1] = 0
    counts = np.rint(PER_CELL * odds / odds.mean()).astype(int).ravel()
    goal, uncertainty = np.divmod(rng.permutation(np.repeat(np.arange(len(counts)), counts)), 2)
    trials = pd.DataFrame({"goal": goal, "uncertainty": uncertainty})
    # What comes in blocks, if anything: the goal's type and uncertainty, or the XOR.
    kind = np.where(world == "xor_blocks", goal ^ uncertainty, 2 * (goal == 3) + uncertainty)
    size = BLOCK if as_study2 or world in ("slow", "xor_blocks") else 1
    block = combine(kind, trials.groupby(kind).cumcount().to_numpy() // size)
    trials["block"] = rng.permutation(block.max() + 1)[block]
    if world in LATE:
        trials["block"] = (rng.random(len(goal)) + LATE[world][1] * goal).argsort().argsort()
    elif world == "sorted":
        trials["block"] = 2 * goal + uncertainty
    return trials.sort_values("block", kind="stable")
