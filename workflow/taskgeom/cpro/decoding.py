"""What can be decoded from one network's hidden states over time."""

from collections.abc import Container
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.cpro.states import (
    COLUMNS,
    KEYS,
    SEEN,
    TASK_FEATURES,
    States,
    analysed,
    design_of,
    over_time,
    subsets,
)
from taskgeom.cpro.sweeps import Analysis
from taskgeom.cpro.task import NEW_CONTEXTS, RULES, TIMEPOINTS
from taskgeom.geometry.centroids import NearestCentroid
from taskgeom.geometry.dataset import Design, Labels
from taskgeom.geometry.decoding import decoding
from taskgeom.geometry.folds import grouped_folds, stratified_folds

Target = tuple[str, str]  # a row's feature, and its factor. Targets of one feature are averaged.


def copy_free_folds(
    trials: pd.DataFrame, target: str, n_folds: int, rng: np.random.Generator
) -> Labels:
    """Keep trials that have seen the same inputs in one fold. Returns a fold number per trial.

    To decode a stimulus, a fold has whole contexts. For anything else, it has whole first stimuli.
    """
    groups, _ = pd.factorize(trials["context" if target.startswith("stim") else "stim1"])
    return grouped_folds(groups, n_folds, rng)


def measure_decoding(
    states: States,
    trials: pd.DataFrame,
    analysis: Analysis,
    rng: np.random.Generator,
    copy_free: bool = False,
    only: Container[tuple[str, str]] | None = None,
) -> pd.DataFrame:
    """Return accuracies (0-1), with a column for ``chance``.

    A stimulus feature is decoded under each sensory rule apart, and is ``relevant`` under the one
    that asks about it. ``stim1`` and ``stim2`` average a stimulus's four features.

    Where folds are random, a trial's own stimulus mean lacks its context, which most rival means
    have. That biases stimulus decoding downwards. The rows for ``new contexts`` hold out whole
    contexts instead, and are free of it. With ``copy_free``, all folds are `copy_free_folds`.

    ``only`` saves time. It names the features and timepoints to decode, which keep their values.
    """
    states, trials = analysed(states, trials, analysis)
    classifier, rows = NearestCentroid(analysis.classifier), []
    codes = {factor.name: factor.codes for factor in design_of(trials).factors}
    dealer = rng if analysis.fold_order == "random" else None

    def wanted(feature: str, timepoint: str) -> bool:
        return only is None or (feature.split("_")[0], timepoint) in only

    def decode(
        chosen: NDArray[np.bool_], subset: str, targets: list[Target], fixed: Labels | None = None
    ) -> None:
        design = Design.of({factor: codes[factor][chosen] for _, factor in targets})
        labels = {factor.name: factor.codes for factor in design.factors}
        if fixed is not None:
            folds = [fixed] * len(targets)
        elif copy_free:
            folds = [
                copy_free_folds(trials[chosen], name, analysis.folds, rng) for name, _ in targets
            ]
        else:
            folds = [
                stratified_folds(labels[factor], analysis.folds, dealer) for _, factor in targets
            ]
        times = [time for time in TIMEPOINTS if any(wanted(name, time) for name, _ in targets)]
        for timepoint, data in over_time(states, design, chosen, times):
            for (feature, factor), fold in zip(targets, folds, strict=True):
                if not wanted(feature, timepoint):
                    continue
                folded = replace(data, folds=fold)
                score = decoding(folded, factor, classifier, balance_cells=False)
                rows.append((feature, subset, timepoint, score.item(), 1 / design.sizes[factor]))

    parts = {feature: [feature] for feature in TASK_FEATURES}
    if analysis.decoding_targets == "features":
        parts |= {"stimulus": [*SEEN["stim1"], *SEEN["stim2"]], "context": [*RULES]}
    targets = [(feature, factor) for feature in parts for factor in parts[feature]]
    rules = [(domain, domain) for domain in RULES]

    for subset, chosen in subsets(trials).items():
        decode(chosen, subset, targets + rules if subset == "all" else targets)
    by_context = copy_free_folds(trials, "stimulus", analysis.folds, rng)
    stimuli = [("stimulus", factor) for factor in parts["stimulus"]]
    for subset, chosen in subsets(trials).items():
        name = NEW_CONTEXTS if subset == "all" else f"{NEW_CONTEXTS}, {subset}"
        decode(chosen, name, stimuli, fixed=by_context[chosen])
    for names in SEEN.values():
        features = [(name, name) for name in names]
        for asked, rule in enumerate(RULES["sensory"]):
            chosen = (trials["sensory"] == rule).to_numpy()
            decode(chosen, "relevant", [features[asked]])
            decode(chosen, "irrelevant", features[:asked] + features[asked + 1 :])

    table = pd.DataFrame(rows, columns=[*COLUMNS, "chance"])
    if copy_free:  # at Rule, all trials of a context are copies
        copied = (table["timepoint"] == "Rule") & ~table["feature"].str.match("stim")
        table.loc[copied, "value"] = np.nan
    single = table[table["trials"].isin(["relevant", "irrelevant"])]
    pooled = single.assign(feature=single["feature"].str.split("_").str[0])
    return pd.concat([table, pooled]).groupby(KEYS, sort=False).mean().reset_index()
