"""The controls that need BOLD: two nulls, surrogate codes, and an audit of confounds."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from taskgeom.geometry.balance import combine, random_order
from taskgeom.geometry.confounds import audit, matched_share, predictability
from taskgeom.geometry.dataset import Labels
from taskgeom.geometry.decoding import decoding
from taskgeom.geometry.interaction import interaction
from taskgeom.geometry.nulls import p_value, simpler_models, surrogate
from taskgeom.geometry.parallelism import parallelism
from taskgeom.geometry.svm.classifier import LinearSVM
from taskgeom.pfc.bold.measures import decoding_targets, shattering_rows
from taskgeom.pfc.bold.scans import (
    Measure,
    Row,
    Sample,
    Scan,
    design_of,
    event_volumes,
    labellings,
    tabulate,
)
from taskgeom.pfc.task import COINS, EVENTS, LIKELY, SUMMARY_EVENTS
from taskgeom.seeds import stream
from taskgeom.stats.effects import EQUIVALENT, equivalence, prevalence, share_of
from taskgeom.stats.group import describe, estimate, t_test, with_differences
from taskgeom.stats.means import mean_of_known

GROUP_DRAWS = 9_999
NULL_KEYS = ["roi", "target", "null", "chance"]

MODELS = simpler_models({"goal": len(COINS), "uncertainty": len(LIKELY)})
CODE_KEYS = ["roi", "target", "source", "chance"]
COMPARISONS = (("ccgp", "goal"), ("ccgp", "within"), ("parallelism", "ceiling"))

TARGETS = ("goal", "uncertainty")
CONFOUNDS = {
    "actions": ["a1", "a2"],
    "states": ["s2", "s3"],
    "reward": ["reward"],
    "time": ["part"],
}
PARTS = 4  # of a session
AUDIT_KEYS = ["roi", "target", "confound", "sample"]


def under_nulls(trials: pd.DataFrame, n: int, c: float, rng: np.random.Generator) -> Measure:
    """Decode the true labels, as ``draw`` 0, and n labellings of each null, in one round each.

    All masks and events get the same labellings.
    """
    true = design_of(trials).codes[:, None]
    nulls = {
        null: np.concatenate([true, labellings(trials, null, n, rng)], axis=1)
        for null in ("trials", "blocks")
    }
    seed = int(rng.spawn(1)[0].integers(2**63))  # for `_keep_cells` alone

    def measure(specific: Sample, nonspecific: Sample, rng: np.random.Generator) -> Iterable[Row]:
        svm = LinearSVM(1, rng, c, quiet=True)
        for target, sample, factor in decoding_targets(specific, nonspecific):
            for null, codes in nulls.items():
                shuffled = codes[..., sample.rows]
                if sample.balance_cells and null == "blocks":
                    shuffled = _keep_cells(shuffled, factor, sample.folds, stream(seed))
                data = replace(sample, labellings=shuffled)
                scores = decoding(data, factor, svm, sample.balance_cells)
                chance = 1 / data.design.sizes[factor]
                place: Row = {"target": target, "null": null, "chance": chance}
                yield from (place | {"draw": d, "value": score} for d, score in enumerate(scores))

    return measure


def _keep_cells(codes: Labels, factor: str, sessions: Labels, rng: np.random.Generator) -> Labels:
    """Make labellings (2, labellings, trials) about as uneven in their cells as the first.

    Balancing uneven cells makes an accuracy noisier, so a null of even ones would be too narrow.
    Goals that move within blocks keep their cells, beside the true uncertainty. Where uncertainty
    moves, the trials of each level draw the goals that this level truly had in their session.
    """
    goal, uncertainty = codes.copy()
    if factor == "goal":
        uncertainty[:] = uncertainty[0]
    else:
        order = random_order(len(LIKELY) * sessions + uncertainty, 1, rng)[:, 0]
        np.put_along_axis(goal, order, goal[0, order[0]], axis=1)
    return np.array([goal, uncertainty])


def permutation_tests(draws: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Test the group's accuracy in three ways, from ``subject draw value`` under NULL_KEYS.

    ``t t_p`` are the paper's t-test. ``p`` sets the group's mean against means of one labelling per
    participant. ``mean`` is the participants' excess over their own nulls, and ``low high`` its 95%
    t interval. `prevalence` takes each participant's own permutation test.
    """
    true = describe(draws[draws["draw"] == 0], NULL_KEYS)
    table = t_test(true, true["chance"]).rename(columns={"mean": "accuracy", "p": "t_p"})
    rows = []
    for _, test in draws.groupby(NULL_KEYS, sort=False):
        scores = test.pivot(index="subject", columns="draw", values="value").dropna(subset=0)
        rows.append(_against_null(scores.to_numpy(), rng) if len(scores) else {})
    return table.join(pd.DataFrame(rows))


def _against_null(scores: np.ndarray, rng: np.random.Generator) -> dict[str, float]:
    """``scores`` is (participants, labellings)."""
    picks = rng.integers(scores.shape[1], size=(len(scores), GROUP_DRAWS))
    group_means = np.nanmean(np.take_along_axis(scores, picks, 1), axis=0)
    # The true labelling counts as one of many for p, but would shift the estimate.
    excess = pd.DataFrame({"value": scores[:, 0] - mean_of_known(scores[:, 1:], 1), "group": 0})
    return {
        **estimate(excess, ["group"]).loc[0, ["mean", "low", "high"]],
        "p": p_value(scores[:, 0].mean(), group_means),
    } | prevalence([p_value(participant[0], participant[1:]) for participant in scores])


def with_surrogates(rounds: int, c: float) -> Measure:
    """Shatter the ``data`` and a surrogate of each of MODELS, and measure the data's interaction.

    ``parallelism`` is taken between sessions here, as is its ``ceiling``: the cosine that a goal's
    direction has with itself, at one level of uncertainty.
    """

    def measure(specific: Sample, _: Sample, rng: np.random.Generator) -> Iterable[Row]:
        svm = LinearSVM(rounds, rng, c, quiet=True)
        sources = {"data": specific}
        for name, model in MODELS.items():
            sources[name] = replace(specific, patterns=surrogate(specific, model, rng).patterns)
        for source, data in sources.items():
            yield from (row | {"source": source} for row in shattering_rows(svm, data, data))
        cosine, ceiling = parallelism(specific, "goal")
        share = interaction(specific).share
        for target, value in {
            "interaction": share,
            "parallelism": cosine,
            "ceiling": ceiling,
        }.items():
            yield {"target": target, "source": "data", "value": value.item(), "chance": 0.0}

    return measure


def against_surrogates(participants: pd.DataFrame) -> pd.DataFrame:
    """Estimate each value's excess over chance, and the data's over each surrogate."""
    table = participants[["subject", *CODE_KEYS]].assign(value=participants.eval("value - chance"))
    return estimate(
        with_differences(table, "source", *(("data", name) for name in MODELS)), CODE_KEYS
    )


def equivalences(participants: pd.DataFrame) -> pd.DataFrame:
    """Test, per ROI, whether the first of each of COMPARISONS is as far above chance as the second.

    ``participants`` has one ``value`` and ``chance`` per ``roi target subject``.
    """
    excess = participants.set_index(["roi", "target", "subject"]).eval("value - chance")
    return pd.DataFrame(
        {"roi": roi, "comparison": f"{x} / {y}"} | equivalence(values[roi][x], values[roi][y])
        for roi, values in excess.groupby("roi", sort=False)
        for x, y in COMPARISONS
    ).assign(margin_low=EQUIVALENT[0], margin_high=EQUIVALENT[1])


def confound_codes(trials: pd.DataFrame) -> dict[str, Labels]:
    """Code each of CONFOUNDS that one participant's table has values for: (trials,)."""
    sessions = trials.groupby("session")["session"]
    trials = trials.assign(part=PARTS * sessions.cumcount() // sessions.transform("size"))
    return {
        name: trials.groupby(columns, dropna=False).ngroup().to_numpy()
        for name, columns in CONFOUNDS.items()
        if trials[columns].notna().any(axis=None)
    }


def label_confounds(trials: pd.DataFrame) -> pd.DataFrame:
    """Estimate, under specific goals, each label's `predictability` and `matched_share`."""
    rows = []
    for _, played in trials.groupby("subject"):
        labels = design_of(played).codes
        kept = labels[0] >= 0
        if not kept.any():
            continue
        goal, uncertainty = labels[:, kept]
        session = pd.factorize(played["session"][kept])[0]
        targets = [("goal", goal, uncertainty), ("uncertainty", uncertainty, goal)]
        for confound, codes in confound_codes(played).items():
            for target, label, other in targets:
                guess = predictability(label, codes[kept], session)
                share = matched_share(label, codes[kept], combine(session, other))
                rows.append(("predictability", target, confound, guess))
                rows.append(("matched", target, confound, share))
    keys = ["measure", "target", "confound"]
    return estimate(pd.DataFrame(rows, columns=[*keys, "value"]), keys).drop(columns=["t", "p"])


def shared_volumes(trials: pd.DataFrame, tr: float, lag: float) -> pd.DataFrame:
    """Estimate the share of trials in which neighbouring ``events`` are read from one volume."""
    rows = []
    for _, played in trials.groupby("subject"):
        last = played.groupby("session")[EVENTS["S3"][0]].max()
        volumes = event_volumes(played, [*((last + lag) // tr + 2).astype(int)], tr, lag)
        for a, b in pairwise(SUMMARY_EVENTS):
            rows.append((f"{a} and {b}", (volumes[a] == volumes[b]).mean()))
    table = estimate(pd.DataFrame(rows, columns=["events", "value"]), ["events"])
    return table.drop(columns=["t", "p"])


def with_balance(confounds: dict[str, Labels], draws: int, c: float) -> Measure:
    """Decode each label from trials ``balanced`` on a confound, and from as few ``thinned``."""

    def measure(specific: Sample, _: Sample, rng: np.random.Generator) -> Iterable[Row]:
        svm = LinearSVM(1, rng, c, quiet=True)
        codes = [confound[specific.rows] for confound in confounds.values()]
        for target in TARGETS:
            for sample, values in audit(specific, target, codes, svm, draws, rng)._asdict().items():
                for confound, value in zip(confounds, values, strict=True):
                    yield {"target": target, "confound": confound, "sample": sample, "value": value}

    return measure


def retained(participants: pd.DataFrame) -> pd.DataFrame:
    """Estimate the accuracies' excess over 0.5. ``share`` is what of it survives the balancing."""
    excess = participants[["subject", *AUDIT_KEYS]].assign(value=participants["value"] - 0.5)
    table = estimate(with_differences(excess, "sample", ("balanced", "thinned")), AUDIT_KEYS)
    wide = excess.pivot(index=[*AUDIT_KEYS[:3], "subject"], columns="sample", values="value")
    shares = pd.DataFrame.from_dict(
        {
            (*key, "balanced"): share_of(samples["balanced"], samples["thinned"])
            for key, samples in wide.groupby(AUDIT_KEYS[:3])
        },
        orient="index",
    )
    return table.join(shares, on=AUDIT_KEYS)


KEYS = {"nulls": [*NULL_KEYS, "draw"], "codes": CODE_KEYS, "audit": AUDIT_KEYS}


def control_scan(
    control: str, scan: Scan, permutations: int, rounds: int, c: float, rng: np.random.Generator
) -> pd.DataFrame:
    """Run one of KEYS. Values are means over hemispheres, and over the events from S1 to fix'."""
    if control == "nulls":
        measure = under_nulls(scan.trials, permutations, c, rng)
    elif control == "codes":
        measure = with_surrogates(rounds, c)
    else:
        measure = with_balance(confound_codes(scan.trials), rounds, c)
    table = tabulate(measure, scan, SUMMARY_EVENTS, rng)
    means = table.groupby(["subject", *KEYS[control]], sort=False)["value"].mean()
    return means.reset_index().assign(**scan.provenance)


def control_group(
    control: str, participants: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """Sum up the stacked tables of `control_scan`."""
    if control == "nulls":
        return permutation_tests(participants, rng)
    return (against_surrogates if control == "codes" else retained)(participants)
