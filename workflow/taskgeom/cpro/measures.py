"""Dimensionality and decoding of one network's hidden states (timepoints, trials, units).

Both give a row per ``feature``, subset of ``trials`` and ``timepoint``.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.cpro.task import FEATURES, RULES, SHOWN, TIMEPOINTS, feature_values
from taskgeom.geometry.centroids import class_means, correlation_decoding, stratified_folds
from taskgeom.geometry.spectrum import participation_ratio

TASK_FEATURES = ("stimulus", "context", "response", "contingency")


def _subsets(trials: pd.DataFrame) -> dict[str, NDArray[np.bool_]]:
    closure = trials["closure"].to_numpy()
    return {"all": np.ones_like(closure), "closure": closure, "integration": ~closure}


def dimensionality(states: NDArray[np.float32], trials: pd.DataFrame) -> pd.DataFrame:
    """Participation ratios of all states (``global``), and of their means by each task feature."""
    rows = []
    for subset, chosen in _subsets(trials).items():
        for timepoint, state in zip(TIMEPOINTS, states, strict=True):
            patterns = state[chosen].astype(np.float64)
            rows.append(("global", subset, timepoint, participation_ratio(patterns)))
            for feature in TASK_FEATURES:
                means = class_means(patterns, trials[feature].to_numpy()[chosen])
                # Two centred rows always have a ratio of 1.
                ratio = participation_ratio(means, centre=feature != "contingency")
                rows.append((feature, subset, timepoint, ratio))
    return pd.DataFrame(rows, columns=["feature", "trials", "timepoint", "value"])


def decoding(
    states: NDArray[np.float32], trials: pd.DataFrame, n_folds: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Accuracy (0-1) and ``chance`` for the task features, the rules and the stimulus features.

    A stimulus feature is decoded under each sensory rule apart, and is ``relevant`` under the one
    that asks about it. ``stim1`` and ``stim2`` average a stimulus's four features.

    Folds are random, so a trial's own stimulus mean lacks its context, which most rival means
    have. That biases stimulus decoding downwards. The rows for ``new contexts`` hold out whole
    contexts instead, and are free of it.
    """
    rows = []

    def decode(
        chosen: NDArray[np.bool_],
        subset: str,
        targets: pd.DataFrame,
        fixed_folds: NDArray[np.int64] | None = None,
    ) -> None:
        labels = {name: pd.factorize(values[chosen])[0] for name, values in targets.items()}
        folds = {
            name: stratified_folds(label, n_folds, rng) if fixed_folds is None else fixed_folds
            for name, label in labels.items()
        }
        for timepoint, state in zip(TIMEPOINTS, states, strict=True):
            patterns = state[chosen].astype(np.float64)
            for name, label in labels.items():
                accuracy = correlation_decoding(patterns, label, folds[name])
                rows.append((name, subset, timepoint, accuracy, 1 / (label.max() + 1)))

    for subset, chosen in _subsets(trials).items():
        decode(chosen, subset, trials[[*TASK_FEATURES, *(RULES if subset == "all" else ())]])
    by_context = (rng.permutation(trials["context"].nunique()) % n_folds)[trials["context"]]
    decode(_subsets(trials)["all"], "new contexts", trials[["stimulus"]], by_context)
    for stimulus in SHOWN:
        values = pd.DataFrame(feature_values(trials[stimulus].to_numpy()), columns=list(FEATURES))
        values = values.add_prefix(f"{stimulus}_")
        for rule, asked in zip(RULES["sensory"], values, strict=True):
            chosen = (trials["sensory"] == rule).to_numpy()
            decode(chosen, "relevant", values[[asked]])
            decode(chosen, "irrelevant", values.drop(columns=asked))

    keys = ["feature", "trials", "timepoint"]
    table = pd.DataFrame(rows, columns=[*keys, "value", "chance"])
    single = table[table["trials"].isin(["relevant", "irrelevant"])]
    pooled = single.assign(feature=single["feature"].str.split("_").str[0])
    return pd.concat([table, pooled]).groupby(keys, sort=False).mean().reset_index()
