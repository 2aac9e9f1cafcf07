"""The geometry of one network's hidden states over time.

Each of MEASURES takes ``states`` (timepoints, trials, units), the table of ``trials``, the
``analysis`` and a generator. It returns a ``value`` per ``feature``, subset of ``trials`` and
``timepoint``.
"""

from collections.abc import Callable, Container, Sequence
from copy import deepcopy
from functools import partial

import numpy as np
import pandas as pd

from taskgeom.cpro.decoding import measure_decoding
from taskgeom.cpro.dimensionality import dimensionalities, measure_dimensionality
from taskgeom.cpro.rsa import measure_rsa
from taskgeom.cpro.states import (
    COLUMNS,
    KEYS,
    SEEN,
    States,
    analysed,
    design_of,
    diverged,
    over_time,
    subsets,
)
from taskgeom.cpro.sweeps import Analysis
from taskgeom.cpro.task import RULES
from taskgeom.geometry.dimensionality import smallest_angle
from taskgeom.geometry.parallelism import parallelism

VARIANCE = 0.9  # the share that a subspace explains


def measure_parallelism(
    states: States, trials: pd.DataFrame, analysis: Analysis, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the mean cosine between coding vectors, on all, closure and integration trials.

    ``stimulus`` averages the first stimulus's four features, ``stim2`` the second's, and
    ``context`` the three rule domains.
    """
    # What varies, and what is held fixed meanwhile. On closure trials a context has one response
    # and one contingency, so those two cannot be varied within a context.
    contrasts = [("stimulus", factor, ["context"]) for factor in SEEN["stim1"]]
    contrasts += [("stim2", factor, ["context"]) for factor in SEEN["stim2"]]
    contrasts += [("context", domain, [d for d in RULES if d != domain]) for domain in RULES]
    contrasts += [
        ("response", "response", ["logic", "sensory", "contingency"]),
        # Under one motor rule the contingency would swap the finger, so a hand's two are pooled.
        ("contingency", "contingency", ["sensory", "hand"]),
    ]
    rows = [
        (feature, subset, timepoint, parallelism(data, factor, fixed, "pooled").score.item())
        for subset, chosen in subsets(trials).items()
        for timepoint, data in over_time(states, design_of(trials[chosen]), chosen)
        for feature, factor, fixed in contrasts
    ]
    # The mean passes over a feature that cannot vary in a subset.
    return pd.DataFrame(rows, columns=COLUMNS).groupby(KEYS, sort=False).mean().reset_index()


def measure_angles(
    states: States, trials: pd.DataFrame, analysis: Analysis, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the ``angle`` in degrees, and how many components each subspace has."""
    states, trials = analysed(states, trials, analysis)
    rows = []
    for timepoint, data in over_time(states, design_of(trials)):
        angle = smallest_angle(data, "stimulus", "context", VARIANCE, analysis.centre_angles)
        for feature, count in zip(("stimulus", "context"), angle.components, strict=True):
            rows.append((f"{feature} components", "all", timepoint, float(count)))
        rows.append(("angle", "all", timepoint, angle.degrees))
    return pd.DataFrame(rows, columns=COLUMNS)


MEASURES: dict[
    str, Callable[[States, pd.DataFrame, Analysis, np.random.Generator], pd.DataFrame]
] = {
    "dimensionality": measure_dimensionality,
    "decoding": measure_decoding,
    "parallelism": measure_parallelism,
    "angles": measure_angles,
    "rsa": measure_rsa,
}


def measure_network(
    name: str,
    states: States,
    trials: pd.DataFrame,
    analysis: Analysis | Sequence[Analysis],
    rng: np.random.Generator,
    decoded: Container[tuple[str, str]] | None = None,
) -> pd.DataFrame:
    """Take one of MEASURES of a network. If the network diverged, the table has no rows.

    Args:
        name: The measure.
        states: The hidden states, (timepoints, trials, units).
        trials: The table of `task.make_trials`.
        analysis: One analysis, or a list. A list adds the column ``analysis``, with their suffixes.
        rng: What deals the folds. Each analysis gets the draws that it would get alone.
        decoded: The features and timepoints to decode, as `measure_decoding`'s ``only``.
    """
    if diverged(states):
        return pd.DataFrame(columns=COLUMNS)
    measure = partial(measure_decoding, only=decoded) if name == "decoding" else MEASURES[name]
    if isinstance(analysis, Analysis):
        return measure(states, trials, analysis, rng)
    if name == "dimensionality":
        tables = dimensionalities(states, trials, analysis)
    else:
        tables = {reading: measure(states, trials, reading, deepcopy(rng)) for reading in analysis}
    return pd.concat(table.assign(analysis=reading.suffix) for reading, table in tables.items())
