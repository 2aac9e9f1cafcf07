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


def measure(
    states: States, trials: pd.DataFrame, analysis: Analysis, rng: np.random.Generator
) -> pd.DataFrame:
    """Return accuracies (0-1), with a column for ``chance``.

    A stimulus feature is decoded under each sensory rule apart, and is ``relevant`` under the one
    that asks about it. ``stim1`` and ``stim2`` average a stimulus's four features.

    Folds are random, so a trial's own stimulus mean lacks its context, which most rival means
    have. That biases stimulus decoding downwards. The rows for ``new contexts`` hold out whole
    contexts instead, and are free of it.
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
        folds = [
            stratified_folds(label, analysis.folds, rng) if fixed_folds is None else fixed_folds
            for label in labels
        ]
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
    context, contexts = pd.factorize(trials["context"])
    by_context = (rng.permutation(len(contexts)) % analysis.folds)[context]
    stimuli = [("stimulus", part) for part in parts["stimulus"]]
    decode(subsets(trials)["all"], "new contexts", stimuli, by_context)
    for stimulus, values in shown.items():
        features = [(f"{stimulus}_{feature}", values[feature]) for feature in FEATURES]
        for asked, rule in enumerate(RULES["sensory"]):
            chosen = (trials["sensory"] == rule).to_numpy()
            decode(chosen, "relevant", [features[asked]])
            decode(chosen, "irrelevant", features[:asked] + features[asked + 1 :])

    table = pd.DataFrame(rows, columns=[*COLUMNS, "chance"])
    single = table[table["trials"].isin(["relevant", "irrelevant"])]
    pooled = single.assign(feature=single["feature"].str.split("_").str[0])
    return pd.concat([table, pooled]).groupby(KEYS, sort=False).mean().reset_index()
