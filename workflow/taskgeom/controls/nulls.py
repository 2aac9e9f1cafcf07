"""Decoding against two permutation nulls, and how many participants have the effect.

Uncertainty is set for a block of trials, and neighbouring trials share noise. Shuffling single
trials breaks that, which makes the null too narrow. Shuffling whole blocks does not.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from taskgeom.fmri.samples import Measure, Row, Sample, label_codes
from taskgeom.geometry.balance import Labels, combine
from taskgeom.geometry.decoding import Decoder
from taskgeom.geometry.shuffling import Exchange, p_value, shuffle
from taskgeom.stats.group import describe, t_test
from taskgeom.stats.prevalence import prevalence
from taskgeom.twostage.task import COINS

GROUP_DRAWS = 9_999
KEYS = ["roi", "target", "null", "chance"]


def labellings(trials: pd.DataFrame, n: int, rng: np.random.Generator) -> dict[str, Labels]:
    """Return, per null, goal and uncertainty (2, 1 + n, trials). The first labelling is true.

    No label leaves its session or goal type. Under ``blocks``, goals move within their block.
    """
    codes, each = label_codes(trials), np.arange(len(trials))
    strata = combine(pd.factorize(trials["session"])[0], (codes[0] < 0).astype(int))
    marks = [strata, codes[1], pd.factorize(trials["block"])[0]]  # a table may have no blocks
    blocks = np.append(0, np.diff(marks).any(axis=0).cumsum())
    plans = {
        "trials": [Exchange([0, 1], each, strata)],
        "blocks": [Exchange([1], blocks, strata), Exchange([0], each, blocks)],
    }
    return {
        null: np.concatenate([codes[:, None], shuffle(codes, plan, n, rng)], axis=1)
        for null, plan in plans.items()
    }


def under_nulls(nulls: dict[str, Labels], c: float, weights: dict[int, float]) -> Measure:
    """Decode each of `labellings` in one round. All masks and events get the same labellings."""

    def measure(specific: Sample, nonspecific: Sample, rng: np.random.Generator) -> Iterable[Row]:
        decoder = Decoder(1, rng, c, weights, quiet=True)
        for target, sample, factor, chance in (
            ("goal", specific, 0, 1 / len(COINS)),
            ("uncertainty_specific", specific, 1, 0.5),
            ("uncertainty_nonspecific", nonspecific, 1, 0.5),
        ):
            for null, codes in nulls.items():
                labels = codes[factor][:, sample.rows]
                scores = decoder.accuracy(sample.patterns, labels, sample.session)
                place: Row = {"target": target, "null": null, "chance": chance}
                yield from (place | {"draw": d, "value": score} for d, score in enumerate(scores))

    return measure


def permutation_tests(draws: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Test the group's accuracy in three ways, from ``subject draw value`` under KEYS.

    ``t t_p`` are the paper's t-test. ``p`` sets the group's mean against means of one labelling per
    participant: ``mean`` is its excess over them, and ``low high`` its 95% interval. `prevalence`
    takes each participant's own permutation test.
    """
    true = describe(draws[draws["draw"] == 0], KEYS)
    table = t_test(true, true["chance"]).rename(columns={"mean": "accuracy", "p": "t_p"})
    rows = []
    for _, own in draws.groupby(KEYS, sort=False):
        scores = own.pivot(index="subject", columns="draw", values="value").dropna(subset=0)
        rows.append(_against_null(scores.to_numpy(), rng) if len(scores) else {})
    return table.join(pd.DataFrame(rows))


def _against_null(scores: np.ndarray, rng: np.random.Generator) -> dict[str, float]:
    """``scores`` is (participants, labellings)."""

    def group_means(pool: np.ndarray) -> np.ndarray:
        picks = rng.integers(pool.shape[1], size=(len(pool), GROUP_DRAWS))
        return np.asarray(np.nanmean(np.take_along_axis(pool, picks, 1), axis=0))

    # The true labelling counts as one of many for p, but would shift the estimate.
    observed, null = scores[:, 0].mean(), group_means(scores[:, 1:])
    low, high = observed - np.nanquantile(null, [0.975, 0.025])
    return {
        "mean": observed - np.nanmean(null),
        "low": low,
        "high": high,
        "p": p_value(observed, group_means(scores)),
    } | prevalence([p_value(own[0], own[1:]) for own in scores])
