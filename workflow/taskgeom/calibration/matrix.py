"""The calibration matrix: how often each test fires in each of the `worlds`."""

from collections.abc import Iterator
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from taskgeom.analysis.api import measure_geometry
from taskgeom.analysis.contrasts import tested
from taskgeom.analysis.maps import map_geometry
from taskgeom.analysis.measures import MEASURES, Null, Targets, names_where, untested_in_groups
from taskgeom.analysis.plan import Plan
from taskgeom.analysis.populations import compare_populations
from taskgeom.calibration.worlds import add_value, simulate
from taskgeom.geometry import cautions
from taskgeom.geometry.nulls import p_value
from taskgeom.imaging.extraction import standardise
from taskgeom.imaging.images import Image
from taskgeom.imaging.series import RoiSeries
from taskgeom.logs import overheard
from taskgeom.pfc.bold.measures import ANALYSES, analyse
from taskgeom.pfc.bold.rank import condition_ranks, participant_ranks, rank_effects
from taskgeom.pfc.bold.scans import Scan, tabulate, warn_of_pitfalls
from taskgeom.pfc.bold.statistics import CONTRASTS
from taskgeom.pfc.controls.bold import under_nulls, with_surrogates
from taskgeom.pfc.task import ANY_COIN, COINS, EVENTS, LIKELY
from taskgeom.seeds import stream
from taskgeom.stats.effects import ALPHA
from taskgeom.stats.pooled import BOOTSTRAPS, pooled_rates

PERMUTATIONS = 19  # the fewest that can give p = 0.05
GROUP = 20  # participants
FEWEST = 2 * GROUP  # datasets that give a group's rate
SHARES = {"over_time": 0.3, "sessions": 0.3}  # of the datasets, as these analyses are slow
ROUNDS, SESSIONS = 2, 2
EVENT = ["S1"]
CODED = ("places", "correlated", "missing_cell", "additive")  # the worlds that have some code
BETWEEN = "between populations"
KEYS = ["analysis", "test", "measure", "target"]
# Tests with these words in their names have power only against a code that mixes the factors.
NEED_MIXING = ("interaction", "nonlinear", "surrogate", "ccgp - within", "xor")
# The warnings that say that the data needed more than the plain method.
NOTICES = (Plan.announce.__name__, cautions.warn_of_unequal_noise.__name__)

# A test, measure and target, and its p or, for a group's t-test, the value's excess over chance.
Result = tuple[str, str, str, float]


def measure_world(world: str, analysis: str, datasets: int, seed: int) -> pd.DataFrame:
    """Return KEYS with ``world planted member value noticed``, for one of ANALYSERS.

    There are so many ``datasets`` with nothing planted, and up to FEWEST with each code, or their
    SHARES of both.
    """
    tables = []
    for planted in ("nothing", "additive", "mixed"):
        wanted = datasets if planted == "nothing" else min(datasets, FEWEST)
        for member in range(ceil(wanted * SHARES.get(analysis, 1))):
            rng = stream(seed, "matrix", world, analysis, planted, member)
            with overheard() as records:
                table = pd.DataFrame(ANALYSERS[analysis](world, planted, rng))
                noticed = any(record.funcName in NOTICES for record in records)
            table.columns = pd.Index([*KEYS[1:], "value"])
            tables.append(table.assign(planted=planted, member=member, noticed=noticed))
    return pd.concat(tables, ignore_index=True).assign(world=world, analysis=analysis)


def of_one_recording(world: str, planted: str, rng: np.random.Generator) -> Iterator[Result]:
    """Call `measure_geometry` with all its options, on a design of 2 by 2."""
    patterns, labels = simulate(world, planted, rng)
    hand = rng.integers(2, size=len(labels))
    if planted != "nothing":  # the confound follows now one factor, and now the other
        hand = np.where(hand, labels["goal"], labels["uncertainty"]) ^ (rng.random(len(hand)) < 0.2)
    table = measure_geometry(
        patterns,
        labels.assign(hand=hand),
        factors=["goal", "uncertainty"],
        group="run",
        measures=names_where(lambda measure: measure.of_factors),
        rounds=ROUNDS,
        permutations=PERMUTATIONS,
        seed=int(rng.integers(2**31)),
        surrogates=True,
        audit="hand",
    )
    for measure, target, p in table[["measure", "target", "p"]].to_numpy():
        if measure in MEASURES and MEASURES[measure].null is not Null.NONE:
            yield "permutation", measure, target, p
    yield from _for_groups(table)


def of_a_map(world: str, planted: str, rng: np.random.Generator) -> Iterator[Result]:
    """Map two parcels, and keep the first. Most of the plan then rests on both."""
    patterns, labels = simulate(world, planted, rng)
    halves = np.repeat([1.0, 2.0], patterns.shape[1] // 2).reshape(-1, 1, 1)
    parcels, seed = Image(halves, np.eye(4)), int(rng.integers(2**31))
    options: dict[str, Any] = {"mask": parcels, "parcels": parcels, "rounds": ROUNDS, "seed": seed}
    table = map_geometry(patterns, labels, ["goal", "uncertainty"], "run", **options).parcels
    assert table is not None
    yield from _for_groups(table[table["parcel"] == 1])


def _for_groups(table: pd.DataFrame) -> Iterator[Result]:
    for measure, target, excess in zip(
        table["measure"], table["target"], tested(table), strict=True
    ):
        if measure not in untested_in_groups():
            yield "group", measure, target, excess


def over_time(world: str, planted: str, rng: np.random.Generator) -> Iterator[Result]:
    """Take half of the features as a second time, and derive the factors' XOR."""
    patterns, labels = _with_xor(world, planted, rng)
    corrected = partial(_corrected, patterns.reshape(len(labels), -1, 2), labels, rng)
    measures = names_where(lambda measure: measure.mapped_by_default and measure.of_factors)
    yield from corrected(measures=measures, group="run", derived="xor")
    yield from corrected(" across times", measures="decoding", group="run", cross_time=True)
    yield from corrected(" without a group", measures="decoding")


def of_sessions(world: str, planted: str, rng: np.random.Generator) -> Iterator[Result]:
    """Join SESSIONS experiments, each with its share of the features, at two times."""
    patterns, labels = zip(*(_with_xor(world, planted, rng) for _ in range(SESSIONS)), strict=True)
    layered = [session.reshape(len(session), -1, 2)[:, ::SESSIONS] for session in patterns]
    measures = names_where(
        lambda measure: (
            measure.mapped_by_default and measure.of_factors and not measure.needs.real_trials
        )
    )
    yield from _corrected(layered, labels, rng, measures=measures, derived="xor")


def _with_xor(
    world: str, planted: str, rng: np.random.Generator
) -> tuple[np.ndarray, pd.DataFrame]:
    patterns, labels = simulate(world, "xor" if planted == "mixed" else planted, rng)
    return patterns, labels.assign(xor=labels["goal"] ^ labels["uncertainty"])


def _corrected(
    patterns: Any, labels: Any, rng: np.random.Generator, suffix: str = "", **options: Any
) -> Iterator[Result]:
    """A target's test fires if it does so at any time."""
    seed = int(rng.integers(2**31))
    table = measure_geometry(
        patterns,
        labels,
        ["goal", "uncertainty"],
        rounds=ROUNDS,
        permutations=PERMUTATIONS,
        seed=seed,
        **options,
    )
    for (measure, target), curve in table.groupby(["measure", "target"], sort=False):
        yield "permutation", f"{measure}{suffix}", str(target), curve["p_corrected"].min()


def beyond_factors(world: str, planted: str, rng: np.random.Generator) -> Iterator[Result]:
    """Take the design's models, test on a fifth of the trials, and predict a continuous value."""
    patterns, labels = simulate(world, planted, rng)
    labels["error"] = rng.permutation(len(labels)) < len(labels) // 5
    labels.loc[labels.drop_duplicates(["goal", "uncertainty"]).index, "error"] = True
    with_value, labels["value"] = add_value(world, planted, patterns, labels, rng)
    measure = partial(
        measure_geometry,
        labels=labels,
        factors=["goal", "uncertainty"],
        group="run",
        rounds=ROUNDS,
        permutations=PERMUTATIONS,
        seed=int(rng.integers(2**31)),
    )
    elsewhere = measure(patterns, where={"error": False}, test_where={"error": True})
    of_values = names_where(lambda record: Targets.CONTINUOUS in record.targets)
    tables = [
        # Without one of its cells, the design has no interaction.
        measure(
            patterns,
            measures="rsa",
            models=["goal", "uncertainty"] if world == "missing_cell" else "design",
        ),
        elsewhere.assign(measure="decoding with test_where"),
        measure(with_value, continuous="value", measures=of_values),
    ]
    for table in tables:
        for name, target, p in table[["measure", "target", "p"]].to_numpy():
            yield "permutation", name, target, p
        # Beside another factor's code, a model truly correlates below 0.
        if not (table["measure"][0] == "rsa" and world in CODED):
            yield from _for_groups(table)


def of_two_populations(world: str, planted: str, rng: np.random.Generator) -> Iterator[Result]:
    """Compare an additive code with one as strong in half as many neurons, or with none."""
    first, labels = simulate(world, "additive", rng)
    second, others = simulate(world, "additive" if planted == "nothing" else "nothing", rng)
    both = {"first": (first, labels), "second": (second[:, ::2], others)}
    options: dict[str, Any] = {"rounds": ROUNDS, "permutations": PERMUTATIONS, "folds": 2}
    table = compare_populations(
        both, ["goal", "uncertainty"], seed=int(rng.integers(2**31)), **options
    )
    for measure, target, p in table[["measure", "target", "p"]].to_numpy():
        yield "permutation", f"{measure} {BETWEEN}", target, p


def of_study2(world: str, planted: str, rng: np.random.Generator) -> Iterator[Result]:
    """Run study 2's analyses and controls."""
    patterns, labels = simulate(world, planted, rng, as_study2=True)
    if planted != "nothing":
        # A loss of rank in one condition shows in all three tests of rank.
        flat = labels.eval(f"goal == {len(COINS)} and uncertainty == 0").to_numpy()
        patterns[flat] += np.outer(rng.standard_normal(flat.sum()), 1.5 * patterns.std(axis=0))
    scan = _as_scan(patterns, labels)
    warn_of_pitfalls(scan)
    for name in ANALYSES:
        table = analyse(name, scan, ROUNDS, 1.0, rng, EVENT)
        excess = table.eval("value - chance").groupby(table["target"], sort=False).mean()
        yield from (("group", name, str(target), value) for target, value in excess.items())
        for a, b in (pair for pair in CONTRASTS if pair[0] in excess):
            yield "group", name, f"{a} - {b}", excess[a] - excess[b]
    ranks = participant_ranks(condition_ranks(scan, "all_conditions", rng, EVENT))
    for effect, value in rank_effects(ranks, "excess").iloc[0].items():
        yield "group", "rank", str(effect), value

    codes = tabulate(with_surrogates(1, 1.0), scan, EVENT, rng)
    means = codes.groupby(["source", "target"])["value"].mean()
    for target in ("interaction", "parallelism", "ceiling"):
        yield "group", "controls", target, means["data", target]
    gain = means["data", "nonlinear"] - means["additive", "nonlinear"]
    yield "group", "surrogate", "nonlinear | additive", gain
    draws = tabulate(under_nulls(scan.trials, PERMUTATIONS, 1.0, rng), scan, EVENT, rng)
    for target, labellings in draws.query("null == 'blocks'").groupby("target", sort=False):
        true, *null = labellings["value"]
        yield "permutation", "decoding", str(target), p_value(true, np.array(null))


def _as_scan(patterns: np.ndarray, labels: pd.DataFrame) -> Scan:
    """Give each trial one volume, and clean the runs as BOLD is cleaned."""
    onsets = labels.groupby("run").cumcount() + 0.5
    trials = pd.DataFrame({column: onsets for column, _ in EVENTS.values()}).assign(
        subject="01",
        behaviour="simulated",
        session=labels["run"] + 1,
        block=labels["block"],
        goal=np.array([*COINS, ANY_COIN])[labels["goal"]],
        uncertainty=np.array([*LIKELY])[labels["uncertainty"]],
    )
    runs = [patterns[rows] for rows in labels.groupby("run").indices.values()]
    series = RoiSeries({"world_LR": standardise(runs)}, [*map(len, runs)], simulated=True)
    return Scan(series, trials, tr=1, lag=0)


ANALYSERS = {
    "measure_geometry": of_one_recording,
    "study2": of_study2,
    "over_time": over_time,
    "sessions": of_sessions,
    "maps": of_a_map,
    "beyond_factors": beyond_factors,
    "populations": of_two_populations,
}


def _tests_mixing(measure: str) -> bool:
    return measure in names_where(lambda record: record.null is Null.FACTORS_APART)


def _needs_mixing(measure: str, target: str) -> bool:
    named = any(word in f"{measure} {target}" for word in NEED_MIXING)
    return _tests_mixing(measure) or (named and target != "linear - nonlinear")


def is_null(world: str, measure: str, target: str) -> bool:
    """Say if a test has nothing to find in a world where nothing is planted."""
    if measure.endswith(BETWEEN) or (target == "value" and world != "places"):
        return True
    if world == "places":
        # Study 2's analyses have these as their targets.
        abstract = names_where(lambda record: record.null is Null.LABELS_AND_PLACES)
        return measure in abstract or target in abstract
    if world == "additive":
        return _needs_mixing(measure, target) and not target.endswith("only")
    if world in ("correlated", "missing_cell"):
        of_goal = target.split(" | ")[0] == "goal" or measure in ("generalisation", "controls")
        unmixed = target.endswith(("| additive", "| uncertainty only")) or _tests_mixing(measure)
        return of_goal or unmixed or measure in ("rank", "confound")
    # One noisy goal among three lowers the rank under specific goals.
    return (world, measure, target) != ("unequal_noise", "rank", "goal_type")


def rates(results: pd.DataFrame, groups: int, seed: int) -> pd.DataFrame:
    """Return ``rate low high datasets noticed power`` per world and test, from `measure_world`.

    ``rate`` is the share of false positives, and ``low high`` its 95% interval. ``noticed`` is the
    share of datasets with one of NOTICES. ``datasets`` counts those that gave the test a value.
    """
    rows = []
    for (world, *key), outcomes in results.groupby(["world", *KEYS], sort=False):
        _, test, measure, target = map(str, key)
        if not is_null(str(world), measure, target):
            continue
        rng = stream(seed, "matrix", *map(str, (world, *key)))
        null = outcomes[outcomes["planted"] == "nothing"].dropna(subset="value")
        rate = _rate(null["value"], test, groups, BOOTSTRAPS, rng)
        code = "mixed" if _needs_mixing(measure, target) else "additive"
        planted = outcomes["value"][outcomes["planted"] == code]  # a missing p counts as a miss
        power = _rate(planted, test, groups, 1, rng)[0] if len(null) else np.nan
        rows.append((world, *key, *rate, len(null), null["noticed"].mean(), power))
    columns = ["world", *KEYS, "rate", "low", "high", "datasets", "noticed", "power"]
    return pd.DataFrame(rows, columns=columns).assign(bold="simulated")


def _rate(
    values: pd.Series, test: str, groups: int, bootstraps: int, rng: np.random.Generator
) -> list[float]:
    """Return the share of datasets or groups in which a test fires, and its 95% interval."""
    if len(values) < (1 if test == "permutation" else FEWEST):
        return [np.nan] * 3
    if test == "permutation":
        count = binomtest(int((values <= ALPHA).sum()), len(values))
        return [count.statistic, *count.proportion_ci()]
    pool = values.to_numpy()[: len(values) // GROUP * GROUP].reshape(GROUP, -1, 1)
    found = pooled_rates(pool, lambda signs: signs != 0, groups, rng, bootstraps)
    return [found.rate.item(), found.low.item(), found.high.item()]
