"""Cross-validated decoding of the task features, the rules and the stimulus features."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.cpro.analysis import Analysis
from taskgeom.cpro.measures.common import (
    COLUMNS,
    KEYS,
    TASK_FEATURES,
    States,
    analysed,
    over_time,
    subsets,
)
from taskgeom.cpro.task import FEATURES, RULES, SHOWN, feature_values
from taskgeom.geometry.centroids import nearest_mean_decoding, stratified_folds

Target = tuple[str, pd.Series]  # targets of one name are averaged


def copy_free_folds(
    trials: pd.DataFrame, target: str, n_folds: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Keep trials that have seen the same inputs in one fold. Returns a fold number per trial.

    To decode a stimulus, a fold has whole contexts. For anything else, it has whole first stimuli.
    """
    units, names = pd.factorize(trials["context" if target.startswith("stim") else "stim1"])
    return np.asarray((rng.permutation(len(names)) % n_folds)[units])


def measure(
    states: States,
    trials: pd.DataFrame,
    analysis: Analysis,
    rng: np.random.Generator,
    copy_free: bool = False,
) -> pd.DataFrame:
    """Return accuracies (0-1), with a column for ``chance``.

    A stimulus feature is decoded under each sensory rule apart, and is ``relevant`` under the one
    that asks about it. ``stim1`` and ``stim2`` average a stimulus's four features.

    Folds are random, so a trial's own stimulus mean lacks its context, which most rival means
    have. That biases stimulus decoding downwards. The rows for ``new contexts`` hold out whole
    contexts instead, and are free of it. With ``copy_free``, all folds are `copy_free_folds`.
    """
    states, trials = analysed(states, trials, analysis)
    rows = []

    def decode(
        chosen: NDArray[np.bool_],
        subset: str,
        targets: list[Target],
        fixed_folds: NDArray[np.int64] | None = None,
    ) -> None:
        labels = [pd.factorize(values[chosen])[0] for _, values in targets]
        if fixed_folds is not None:
            folds = [fixed_folds] * len(targets)
        elif copy_free:
            folds = [copy_free_folds(trials[chosen], n, analysis.folds, rng) for n, _ in targets]
        else:
            folds = [stratified_folds(label, analysis.folds, rng) for label in labels]
        for timepoint, patterns in over_time(states, chosen):
            for (name, _), label, fold in zip(targets, labels, folds, strict=True):
                accuracy = nearest_mean_decoding(patterns, label, fold, analysis.classifier)
                rows.append((name, subset, timepoint, accuracy, 1 / (label.max() + 1)))

    shown = {
        stimulus: pd.DataFrame(feature_values(trials[stimulus].to_numpy()), columns=list(FEATURES))
        for stimulus in SHOWN
    }
    parts = {feature: [trials[feature]] for feature in TASK_FEATURES}
    if analysis.decoding_targets == "features":
        parts["stimulus"] = [values[feature] for values in shown.values() for feature in FEATURES]
        parts["context"] = [trials[domain] for domain in RULES]
    targets = [(feature, part) for feature in parts for part in parts[feature]]
    rules = [(domain, trials[domain]) for domain in RULES]

    for subset, chosen in subsets(trials).items():
        decode(chosen, subset, targets + (rules if subset == "all" else []))
    by_context = copy_free_folds(trials, "stimulus", analysis.folds, rng)
    stimuli = [("stimulus", part) for part in parts["stimulus"]]
    decode(subsets(trials)["all"], "new contexts", stimuli, by_context)
    for stimulus, values in shown.items():
        features = [(f"{stimulus}_{feature}", values[feature]) for feature in FEATURES]
        for asked, rule in enumerate(RULES["sensory"]):
            chosen = (trials["sensory"] == rule).to_numpy()
            decode(chosen, "relevant", [features[asked]])
            decode(chosen, "irrelevant", features[:asked] + features[asked + 1 :])

    table = pd.DataFrame(rows, columns=[*COLUMNS, "chance"])
    if copy_free:  # at Rule, all trials of a context are copies
        table.loc[(table["timepoint"] == "Rule") & ~table["feature"].str.match("stim"), "value"] = (
            np.nan
        )
    single = table[table["trials"].isin(["relevant", "irrelevant"])]
    pooled = single.assign(feature=single["feature"].str.split("_").str[0])
    return pd.concat([table, pooled]).groupby(KEYS, sort=False).mean().reset_index()
