"""Models of how alike C-PRO's trials are, and their fit to one network's hidden states."""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.cpro.states import COLUMNS, States, over_time
from taskgeom.cpro.sweeps import Analysis
from taskgeom.cpro.task import RULES, SHOWN, feature_values
from taskgeom.geometry.dataset import Design
from taskgeom.geometry.rsa import Models, cosines

Matrices = dict[str, NDArray[np.float64]]


def stimulus_models(trials: pd.DataFrame) -> Matrices:
    """Return six (256, 256) models for one context's trials.

    ``overall`` is the share of features that two stimuli have in common, and ``relevant`` is 1
    where they have the same value of the feature that the sensory rule asks about.
    """
    asked = RULES["sensory"].index(trials["sensory"].iloc[0])
    values = [feature_values(trials[stimulus].to_numpy()) for stimulus in SHOWN]
    same = [(features[:, None] == features).astype(np.float64) for features in values]
    models: Matrices = {}
    for kind, (first, second) in {
        "overall": [matches.mean(axis=2) for matches in same],
        "relevant": [matches[:, :, asked] for matches in same],
    }.items():
        models |= {f"{kind} stim1": first, f"{kind} stim2": second, f"{kind} both": first * second}
    return models


def context_models(contexts: pd.DataFrame) -> Matrices:
    """Return eight (64, 64) models: each set of rules that is shared, and how many are."""
    same = {d: (contexts[[d]].to_numpy() == contexts[d].to_numpy()).astype(float) for d in RULES}
    models = {
        " & ".join(domains): np.prod([same[domain] for domain in domains], axis=0)
        for n in (1, 2, 3)
        for domains in combinations(RULES, n)
    }
    return models | {"graded": np.sum(list(same.values()), axis=0)}


def measure_rsa(
    states: States, trials: pd.DataFrame, analysis: Analysis, rng: np.random.Generator
) -> pd.DataFrame:
    """Return each model's coefficient, and ``stimulus r_squared`` and ``context r_squared``.

    The stimulus regression runs in each context, and its results are averaged.
    """
    context = trials["context"].to_numpy()
    contexts = trials.drop_duplicates("context")
    across = Models(context_models(contexts))
    within = {
        rule: Models(stimulus_models(trials[context == members["context"].iloc[0]]))
        for rule, members in contexts.groupby("sensory")
    }
    rows = []
    for timepoint, data in over_time(states, Design.of({"context": context})):
        fits = [
            within[rule].regress(cosines(data.where(context == number), centre=analysis.centre_rsa))
            for number, rule in zip(contexts["context"], contexts["sensory"], strict=True)
        ]
        for kind, fit in (
            ("stimulus", pd.DataFrame(fits).mean().to_dict()),
            ("context", across.regress(cosines(data, "context", analysis.centre_rsa))),
        ):
            fit[f"{kind} r_squared"] = fit.pop("r_squared")
            rows += [(name, "all", timepoint, value) for name, value in fit.items()]
    return pd.DataFrame(rows, columns=COLUMNS)
