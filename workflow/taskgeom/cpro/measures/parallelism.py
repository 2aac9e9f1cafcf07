"""Whether each task feature moves the state the same way, whatever the other features are."""

import numpy as np
import pandas as pd

from taskgeom.cpro.analysis import Analysis
from taskgeom.cpro.measures.common import COLUMNS, KEYS, States, over_time, subsets
from taskgeom.cpro.task import RULES, SHOWN, feature_values
from taskgeom.geometry.parallelism import parallelism_score


def measure(
    states: States, trials: pd.DataFrame, analysis: Analysis, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the mean cosine between coding vectors, on all, closure and integration trials.

    ``stimulus`` averages the first stimulus's four features, ``stim2`` the second's, and
    ``context`` the three rule domains.
    """
    # What varies, and what is held fixed meanwhile. On closure trials a context has one response
    # and one contingency, so those two cannot be varied within a context.
    contrasts = [
        (name, values, ["context"])
        for name, stimulus in zip(("stimulus", "stim2"), SHOWN, strict=True)
        for values in feature_values(trials[stimulus].to_numpy()).T
    ]
    contrasts += [
        ("context", trials[domain], [d for d in RULES if d != domain]) for domain in RULES
    ]
    contrasts += [
        ("response", trials["response"], ["logic", "sensory", "contingency"]),
        # Under one motor rule the contingency would swap the finger, so a hand's two are pooled.
        ("contingency", trials["contingency"], ["sensory", "hand"]),
    ]
    trials = trials.assign(hand=trials["motor"].str[0])
    coded = [
        (name, pd.factorize(varied)[0], trials.groupby(fixed).ngroup().to_numpy())
        for name, varied, fixed in contrasts
    ]
    rows = [
        (name, subset, timepoint, parallelism_score(patterns, level[chosen], condition[chosen]))
        for subset, chosen in subsets(trials).items()
        for timepoint, patterns in over_time(states, chosen)
        for name, level, condition in coded
    ]
    # The mean passes over a feature that cannot vary in a subset.
    return pd.DataFrame(rows, columns=COLUMNS).groupby(KEYS, sort=False).mean().reset_index()
