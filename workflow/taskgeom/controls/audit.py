"""What else a decoder of goal or uncertainty could be reading."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd

from taskgeom.fmri.events import EVENTS, SUMMARY_EVENTS, event_volumes
from taskgeom.fmri.samples import Measure, Row, Sample, label_codes
from taskgeom.geometry.balance import Labels, combine
from taskgeom.geometry.confounds import audit, matched_share, predictability
from taskgeom.geometry.decoding import Decoder
from taskgeom.stats.group import estimate, with_differences
from taskgeom.stats.ratio import share_of

TARGETS = ("goal", "uncertainty")
CONFOUNDS = {
    "actions": ["a1", "a2"],
    "states": ["s2", "s3"],
    "reward": ["reward"],
    "time": ["part"],
}
PARTS = 4  # of a session
KEYS = ["roi", "target", "confound", "sample"]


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
    for _, own in trials.groupby("subject"):
        labels = label_codes(own)
        kept = labels[0] >= 0
        session = pd.factorize(own["session"][kept])[0]
        for confound, codes in confound_codes(own).items() if kept.any() else ():
            for target, label, other in zip(
                TARGETS, labels[:, kept], labels[::-1, kept], strict=True
            ):
                guess = predictability(label, codes[kept], session)
                share = matched_share(label, codes[kept], combine(session, other))
                rows += [
                    ("predictability", target, confound, guess),
                    ("matched", target, confound, share),
                ]
    keys = ["measure", "target", "confound"]
    return estimate(pd.DataFrame(rows, columns=[*keys, "value"]), keys).drop(columns=["t", "p"])


def shared_volumes(trials: pd.DataFrame, tr: float, lag: float) -> pd.DataFrame:
    """Estimate the share of trials in which neighbouring ``events`` are read from one volume."""
    rows = []
    for _, own in trials.groupby("subject"):
        last = own.groupby("session")[EVENTS["S3"][0]].max()
        volumes = event_volumes(own, [*((last + lag) // tr + 2).astype(int)], tr, lag)
        for a, b in pairwise(SUMMARY_EVENTS):
            rows.append((f"{a} and {b}", (volumes[a] == volumes[b]).mean()))
    table = estimate(pd.DataFrame(rows, columns=["events", "value"]), ["events"])
    return table.drop(columns=["t", "p"])


def with_balance(
    confounds: dict[str, Labels], draws: int, c: float, weights: dict[int, float]
) -> Measure:
    """Decode each label from trials ``balanced`` on a confound, and from as few ``thinned``.

    Trials are matched within a session and a level of the other label. The states depend on both
    labels, so matching on them alone would tie the two together.
    """

    def measure(specific: Sample, _: Sample, rng: np.random.Generator) -> Iterable[Row]:
        decoder, session = Decoder(1, rng, c, weights, quiet=True), specific.session
        codes = [own[specific.rows] for own in confounds.values()]
        for target, other in zip(TARGETS, reversed(TARGETS), strict=True):
            labels, strata = getattr(specific, target), combine(session, getattr(specific, other))
            scores = audit(decoder, specific.patterns, labels, codes, session, strata, draws)
            for sample, values in scores._asdict().items():
                for confound, value in zip(confounds, values, strict=True):
                    yield {"target": target, "confound": confound, "sample": sample, "value": value}

    return measure


def retained(participants: pd.DataFrame) -> pd.DataFrame:
    """Estimate the accuracies' excess over 0.5. ``share`` is what of it survives the balancing."""
    excess = participants[["subject", *KEYS]].assign(value=participants["value"] - 0.5)
    table = estimate(with_differences(excess, "sample", ("balanced", "thinned")), KEYS)
    wide = excess.pivot(index=[*KEYS[:3], "subject"], columns="sample", values="value")
    shares = pd.DataFrame.from_dict(
        {
            (*key, "balanced"): share_of(own["balanced"], own["thinned"])
            for key, own in wide.groupby(KEYS[:3])
        },
        orient="index",
    )
    return table.join(shares, on=KEYS)
