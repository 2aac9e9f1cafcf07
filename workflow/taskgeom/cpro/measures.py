"""The geometry of one network's hidden states over time.

Each of MEASURES takes ``states`` (timepoints, trials, units), the table of ``trials``, the
``analysis`` and a generator. It returns a ``value`` per ``feature``, subset of ``trials`` and
``timepoint``.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from taskgeom.cpro.sweeps import Analysis
from taskgeom.cpro.task import (
    FEATURES,
    N_RESPONSES,
    N_RULE_INPUTS,
    NEW_CONTEXTS,
    RULES,
    SHOWN,
    TIMEPOINTS,
    encode,
    feature_values,
)
from taskgeom.geometry.centroids import NearestCentroid
from taskgeom.geometry.dataset import Dataset, Design, Labels, Patterns
from taskgeom.geometry.decoding import decoding
from taskgeom.geometry.dimensionality import smallest_angle, spectrum
from taskgeom.geometry.folds import grouped_folds, stratified_folds
from taskgeom.geometry.parallelism import parallelism
from taskgeom.geometry.rsa import SimilarityRegression

States = NDArray[np.float32]
KEYS = ["feature", "trials", "timepoint"]
COLUMNS = [*KEYS, "value"]
TASK_FEATURES = ("stimulus", "context", "response", "contingency")

# The four binary features of each stimulus, as factors.
SEEN = {stimulus: [f"{stimulus}_{feature}" for feature in FEATURES] for stimulus in SHOWN}
Target = tuple[str, str]  # a row's feature, and its factor. Targets of one feature are averaged.

VARIANCE = 0.9  # the share that a subspace explains

Models = dict[str, NDArray[np.float64]]


def analysed(
    states: States, trials: pd.DataFrame, analysis: Analysis
) -> tuple[States, pd.DataFrame]:
    """Keep the contexts that the analysis asks for."""
    if analysis.contexts_analysed == "all":
        return states, trials
    held_out = (trials["split"] == "test").to_numpy()
    return states[:, held_out], trials[held_out].reset_index(drop=True)


def subsets(trials: pd.DataFrame) -> dict[str, NDArray[np.bool_]]:
    """Mark all trials, those that the first stimulus settles, and the rest."""
    closure = trials["closure"].to_numpy()
    return {"all": np.ones_like(closure), "closure": closure, "integration": ~closure}


def design_of(trials: pd.DataFrame) -> Design:
    """Make a factor of all that a measure may ask about. They are not all crossed."""
    columns = {name: trials[name] for name in (*TASK_FEATURES, *RULES)}
    for stimulus, names in SEEN.items():
        columns |= dict(zip(names, feature_values(trials[stimulus].to_numpy()).T, strict=True))
    return Design.of(columns | {"hand": trials["motor"].str[0]})


def over_time(
    states: States,
    design: Design,
    chosen: NDArray[np.bool_] | slice = slice(None),
    timepoints: Sequence[str] = TIMEPOINTS,
) -> Iterator[tuple[str, Dataset]]:
    """Yield each timepoint with the chosen trials' states, all in one fold."""
    stack = states[[TIMEPOINTS.index(own) for own in timepoints]][:, chosen]
    data = Dataset(stack, design, np.zeros(stack.shape[1], dtype=np.int64))
    return zip(timepoints, data.layers(), strict=True)


def measure_dimensionality(
    states: States, trials: pd.DataFrame, analysis: Analysis, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the ratio of each feature, on all, closure and integration trials."""
    return dimensionalities(states, trials, [analysis])[analysis]


def dimensionalities(
    states: States, trials: pd.DataFrame, analyses: Sequence[Analysis]
) -> dict[Analysis, pd.DataFrame]:
    """Take `measure_dimensionality` under several analyses, which share their spectra."""
    rows: dict[Analysis, list[tuple[str, str, str, float]]] = {own: [] for own in analyses}
    for contexts in {own.contexts_analysed for own in analyses}:
        alike = [own for own in rows if own.contexts_analysed == contexts]
        for feature, subset, timepoint, patterns in _matrices(*analysed(states, trials, alike[0])):
            spectra = {c: spectrum(patterns, c) for c in {own.centres(feature) for own in alike}}
            unseen = (feature, timepoint) == ("stimulus", "Rule")
            for own in alike:
                _, ratio = spectra[own.centres(feature)].dimensionality(own.square_ratio)
                left_out = unseen and own.stimulus_at_rule == "left_out"
                rows[own].append((feature, subset, timepoint, np.nan if left_out else float(ratio)))
    return {analysis: pd.DataFrame(own, columns=COLUMNS) for analysis, own in rows.items()}


def _matrices(states: States, trials: pd.DataFrame) -> Iterator[tuple[str, str, str, Patterns]]:
    """Yield each feature, subset of trials and timepoint, with its rows (conditions, units)."""
    for subset, chosen in subsets(trials).items():
        for timepoint, data in over_time(states, design_of(trials[chosen]), chosen):
            yield "global", subset, timepoint, data.patterns
            for feature in TASK_FEATURES:
                yield feature, subset, timepoint, data.conditions(feature)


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
            folds = [copy_free_folds(trials[chosen], n, analysis.folds, rng) for n, _ in targets]
        else:
            folds = [stratified_folds(labels[own], analysis.folds, dealer) for _, own in targets]
        times = [time for time in TIMEPOINTS if any(wanted(name, time) for name, _ in targets)]
        for timepoint, data in over_time(states, design, chosen, times):
            for (feature, factor), own in zip(targets, folds, strict=True):
                if not wanted(feature, timepoint):
                    continue
                score = decoding(replace(data, folds=own), factor, classifier, balance_cells=False)
                rows.append((feature, subset, timepoint, score.item(), 1 / design.sizes[factor]))

    parts = {feature: [feature] for feature in TASK_FEATURES}
    if analysis.decoding_targets == "features":
        parts |= {"stimulus": [*SEEN["stim1"], *SEEN["stim2"]], "context": [*RULES]}
    targets = [(feature, factor) for feature in parts for factor in parts[feature]]
    rules = [(domain, domain) for domain in RULES]

    for subset, chosen in subsets(trials).items():
        decode(chosen, subset, targets + (rules if subset == "all" else []))
    by_context = copy_free_folds(trials, "stimulus", analysis.folds, rng)
    stimuli = [("stimulus", factor) for factor in parts["stimulus"]]
    for subset, chosen in subsets(trials).items():
        decode(
            chosen, f"{NEW_CONTEXTS}, {subset}".removesuffix(", all"), stimuli, by_context[chosen]
        )
    for names in SEEN.values():
        features = [(name, name) for name in names]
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


def stimulus_models(trials: pd.DataFrame) -> Models:
    """Return six (256, 256) models for one context's trials.

    ``overall`` is the share of features that two stimuli have in common, and ``relevant`` is 1
    where they have the same value of the feature that the sensory rule asks about.
    """
    asked = RULES["sensory"].index(trials["sensory"].iloc[0])
    values = [feature_values(trials[stimulus].to_numpy()) for stimulus in SHOWN]
    same = [(features[:, None] == features).astype(np.float64) for features in values]
    models: Models = {}
    for kind, (first, second) in {
        "overall": [matches.mean(axis=2) for matches in same],
        "relevant": [matches[:, :, asked] for matches in same],
    }.items():
        models |= {f"{kind} stim1": first, f"{kind} stim2": second, f"{kind} both": first * second}
    return models


def context_models(contexts: pd.DataFrame) -> Models:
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
    across = SimilarityRegression(context_models(contexts), analysis.centre_rsa)
    within = {
        rule: SimilarityRegression(
            stimulus_models(trials[context == members["context"].iloc[0]]), analysis.centre_rsa
        )
        for rule, members in contexts.groupby("sensory")
    }
    rows = []
    for timepoint, data in over_time(states, Design.of({"context": context})):
        fits = [
            within[rule].fit(data.where(context == number))
            for number, rule in zip(contexts["context"], contexts["sensory"], strict=True)
        ]
        for kind, fit in (
            ("stimulus", pd.DataFrame(fits).mean().to_dict()),
            ("context", across.fit(data, "context")),
        ):
            fit[f"{kind} r_squared"] = fit.pop("r_squared")
            rows += [(name, "all", timepoint, value) for name, value in fit.items()]
    return pd.DataFrame(rows, columns=COLUMNS)


def task_similarity(trials: pd.DataFrame) -> pd.DataFrame:
    """Return ``feature row column cosine`` for all pairs of stimuli, contexts and responses."""
    stimuli = encode(trials.drop_duplicates("stimulus"))[:, :, N_RULE_INPUTS:]
    vectors: dict[str, NDArray[np.floating]] = {
        "stimulus": np.hstack([stimuli[:, shown.start] for shown in SHOWN.values()]),
        "context": encode(trials.drop_duplicates("context"))[:, 0, :N_RULE_INPUTS],
        "response": np.eye(N_RESPONSES),
    }
    tables = []
    for feature, codes in vectors.items():
        unit = codes / np.linalg.norm(codes.astype(np.float64), axis=1, keepdims=True)
        row, column = np.indices((len(unit), len(unit))).reshape(2, -1)
        cosine = (unit @ unit.T).ravel()
        tables.append(
            pd.DataFrame({"feature": feature, "row": row, "column": column, "cosine": cosine})
        )
    return pd.concat(tables)


MEASURES: dict[
    str, Callable[[States, pd.DataFrame, Analysis, np.random.Generator], pd.DataFrame]
] = {
    "dimensionality": measure_dimensionality,
    "decoding": measure_decoding,
    "parallelism": measure_parallelism,
    "angles": measure_angles,
    "rsa": measure_rsa,
}


def under_analyses(
    name: str,
    states: States,
    trials: pd.DataFrame,
    analyses: Sequence[Analysis],
    rng: np.random.Generator,
    decoded: Container[tuple[str, str]] | None = None,
) -> pd.DataFrame:
    """Take one of MEASURES under several analyses, with a column ``analysis`` of their suffixes.

    Each gets the draws that it would get alone. ``decoded`` is `measure_decoding`'s ``only``.
    """
    if name == "dimensionality":
        tables = dimensionalities(states, trials, analyses)
    else:
        measure = partial(measure_decoding, only=decoded) if name == "decoding" else MEASURES[name]
        tables = {own: measure(states, trials, own, deepcopy(rng)) for own in analyses}
    return pd.concat(table.assign(analysis=own.suffix) for own, table in tables.items())
