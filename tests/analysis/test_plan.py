"""Data that fools a plain decoder gets the right number, and clean data is left as it is."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.signal import lfilter

from taskgeom import InputError, measure_geometry
from taskgeom.geometry.ties import find_copies
from tests.plain.designs import by_name, make_labels, measure, plant, same

TIME, RUN = np.tile(np.linspace(-1, 1, 30), 4), np.arange(120) // 30


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def slow_noise(rng, trials, features=20):
    return lfilter([0.5], [1, -0.85], rng.standard_normal((trials, features)), axis=0)


def unequal_noise(rng, effect):
    labels = pd.DataFrame({"a": rng.random(120) < 0.3, "run": RUN})
    noise = plant(rng, labels) * (1 + 2 * labels[["a"]].to_numpy())
    return noise + 2 * effect * np.outer(labels["a"], rng.standard_normal(30)), labels, "a", "run"


def late_level(rng, effect, power=1):
    trend = TIME**power - np.mean(TIME**power)
    labels = pd.DataFrame({"a": rng.random(120) < 0.5 + 0.4 * trend / trend.max(), "run": RUN})
    drift = 1.5 * np.outer(trend, rng.standard_normal(30))
    return plant(rng, labels, "a", effect=effect) + drift, labels, "a", "run"


def level_at_both_ends(rng, effect):
    return late_level(rng, effect, power=2)


def late_in_unnamed_runs(rng, effect):
    return late_level(rng, effect)[:3]


def blocks_without_a_group(rng, effect):
    a = np.concatenate([rng.permutation(2) for _ in range(10)]).repeat(6)
    return slow_noise(rng, 120) + effect * np.outer(a, rng.standard_normal(20)), {"a": a}, "a"


def drifting_sessions(rng, effect):
    labels = [{"a": rng.random(80) < np.linspace(0.25, 0.75, 80)} for _ in range(4)]
    patterns = [
        plant(rng, pd.DataFrame(table), "a", features=8, effect=effect)
        + np.outer(np.linspace(-1.5, 1.5, 80), rng.standard_normal(8))
        for table in labels
    ]
    return patterns, labels, "a"


def copies(rng, effect):
    labels = make_labels(rng, (2,), runs=1, repeats=40)
    rows = rng.integers(80, size=120)
    return (
        plant(rng, labels, "a", effect=effect)[rows],
        labels.iloc[rows].assign(run=RUN),
        "a",
        "run",
    )


@pytest.mark.parametrize(
    ("draw", "overruled", "said"),
    [
        (unequal_noise, "unequal_noise", "some cells of the design are noisier"),
        (late_level, "drift", "trends up to degree 1"),
        (level_at_both_ends, "drift", "trends up to degree 2"),
        (late_in_unnamed_runs, "slow_noise", "4 stretches of time"),
        (blocks_without_a_group, "slow_noise", "5 stretches of time"),
        (drifting_sessions, "slow_noise", "stretches of time"),
        (copies, "copies", "copies of others"),
    ],
)
def test_what_fools_a_plain_decoder_gives_chance_and_a_code_is_still_found(draw, overruled, said):
    def tables(n, effect=0, **options):
        return [
            measure_geometry(
                *draw(np.random.default_rng(seed), effect),
                measures="decoding",
                rounds=2,
                seed=seed,
                **options,
            )
            for seed in range(n)
        ]

    def bias(found):
        return stats.ttest_1samp(pd.concat(found).eval("value - chance"), 0).statistic

    found = tables(24, permutations=9)
    assert sum(said in table.attrs["plan"] for table in found) >= 18
    assert abs(bias(found)) < 3.5 < bias(tables(24, assume={overruled: False}))
    assert (pd.concat(found)["p"] <= 0.1).sum() <= stats.binom.isf(0.001, 24, 0.1)
    assert (pd.concat(tables(3, effect=1, permutations=9))["p"] == 0.1).all()


def test_clean_data_is_seldom_treated_as_anything_else(caplog):
    def plan(seed):
        rng = np.random.default_rng(seed)
        labels = make_labels(rng, (2, 2))
        given = plant(rng, labels, "a", "ab"), labels, ["a", "b"], "run" if seed % 2 else None
        return measure_geometry(*given, measures="decoding", rounds=1).attrs["plan"]

    plain = ["measured as they are" in plan(seed) for seed in range(60)]
    assert sum(plain) >= 58
    assert len(caplog.records) == 60 - sum(plain)


def test_a_drift_that_blocks_do_not_follow_takes_none_of_their_code(rng):
    labels = pd.DataFrame({"a": np.array([0, 1, 1, 0, 1, 0, 0, 1]).repeat(15), "run": RUN})
    patterns = plant(rng, labels, "a") + np.outer(TIME, rng.standard_normal(30))
    assert measure(patterns, labels, "a", measures="decoding")["decoding", "a"] > 0.95


def test_blocks_in_one_order_that_drift_alike_are_refused(rng):
    labels = pd.DataFrame({"a": TIME > 0, "run": RUN})
    patterns = plant(rng, labels) + 2 * np.outer(TIME, rng.standard_normal(30))
    with pytest.raises(InputError, match="same order in every run, and every run drifts alike"):
        measure(patterns, labels, "a")
    assert measure(patterns, labels, "a", assume={"drift": False})["decoding", "a"] > 0.8


def test_sorted_rows_are_tested_if_independent_and_refused_if_they_drift(rng):
    labels = pd.DataFrame({"a": np.arange(80) // 40})
    options = {"measures": "decoding", "permutations": 19}
    assert measure_geometry(plant(rng, labels, "a"), labels, "a", **options)["p"].item() == 0.05
    with pytest.raises(InputError, match="only one half of the recording"):
        measure_geometry(slow_noise(rng, 80), labels, "a", **options)


@pytest.mark.parametrize("blocks", ["auto", "block"])
def test_a_derived_variable_in_blocks_is_no_interaction_and_can_be_found(blocks):
    def p(seed, effect):
        rng = np.random.default_rng(seed)
        x = np.concatenate([rng.permutation([0, 0, 0, 1, 1, 1]) for _ in range(4)]).repeat(5)
        a = rng.integers(2, size=120)
        labels = pd.DataFrame(
            {"a": a, "b": a ^ x, "x": x, "run": RUN, "block": np.arange(120) // 5}
        )
        patterns = slow_noise(rng, 120) + effect * np.outer(x, rng.standard_normal(20))
        options = {"measures": "interaction", "derived": "x", "blocks": blocks, "seed": seed}
        return measure(patterns, labels, column="p", permutations=9, **options)[
            "interaction", "all"
        ]

    assert sum(p(seed, 0) <= 0.1 for seed in range(40)) <= stats.binom.isf(0.001, 40, 0.1)
    assert [p(seed, 2) for seed in range(3)] == [0.1] * 3


def test_counts_that_are_equal_by_chance_and_a_models_states_are_no_copies(rng):
    labels = make_labels(rng, (2, 2))
    states = labels[["a", "b"]].to_numpy() @ rng.standard_normal((2, 30))
    for patterns in (rng.poisson(0.2, (80, 3)), states):
        table = measure_geometry(patterns, labels, ["a", "b"], "run", measures="decoding")
        assert "copies" not in table.attrs["plan"]


@pytest.mark.parametrize(
    ("neurons", "rate", "kernel"),
    [(1, 0.03, np.ones(20)), (1, 0.05, np.hanning(17)), (2, 0.01, np.ones(10))],
)
def test_a_few_spikes_in_overlapping_bins_make_no_copies(rng, neurons, rate, kernel):
    cells = np.arange(400) % 20
    counts = lfilter(kernel, 1, rng.poisson(rate, (400, 60, neurons)), axis=1)
    assert len(np.unique(counts, axis=0)) < 380  # many trials are equal by chance
    assert not find_copies(counts, cells).any()


@pytest.mark.parametrize(("neurons", "rate"), [(1, 1), (30, 0.02)])
def test_resampled_trials_are_found_in_overlapping_bins(rng, neurons, rate):
    counts = lfilter(np.ones(5), 1, rng.poisson(rate, (100, 40, neurons)), axis=1)
    rows = rng.integers(100, size=150)
    assert find_copies(counts[rows], rows % 4).tolist() == pd.Series(rows).duplicated().tolist()


def test_quiet_neurons_do_not_drown_tuned_ones_in_any_units(rng):
    labels = make_labels(rng, (2,), repeats=20)
    tuned = 6 + np.outer(labels["a"] - 0.5, 2 * rng.choice([-1, 1], 15))
    counts = rng.poisson(np.hstack([tuned, np.full((160, 200), 0.08)]))

    def accuracy(patterns, **options):
        return measure(patterns, labels, "a", measures="decoding", **options)["decoding", "a"]

    ours = accuracy(counts)
    assert ours > accuracy(counts, standardise=False) - 0.04
    assert ours > accuracy(counts, assume={"quiet_features": False}) + 0.05
    assert accuracy(counts * 10 ** rng.uniform(-3, 3, 215)) == same(ours, 0.02)


def test_an_additive_code_is_the_chance_level_of_nonlinear_shattering(rng):
    labels = make_labels(rng)

    def nonlinear(*terms):
        given = plant(rng, labels, *terms), labels, ["a", "b"], "run"
        return measure_geometry(*given, measures="shattering", rounds=2, permutations=19).iloc[-1]

    additive, mixed = nonlinear("a", "b"), nonlinear("a", "b", "ab")
    assert additive["value"] == same(additive["chance"], 0.04)
    assert (additive["chance"] > 0.55, additive["p"] > 0.05, mixed["p"]) == (True, True, 0.05)


def test_a_missing_cell_gives_no_factor_away_in_shattering(rng):
    labels = make_labels(rng, (3, 2), repeats=20).query("not (a == 0 and b == 0)")
    found = measure(plant(rng, labels, "a", features=10, effect=2), labels, measures="shattering")
    assert (found["shattering", "a"], found["shattering", "b"]) == same((1, 0.5), 0.07)


def test_a_model_with_one_row_per_cell_gets_every_value_that_is_defined(rng):
    a, b, c = np.indices((2, 4, 4)).reshape(3, -1)
    labels = {"a": a, "b": b, "c": c, "choice": np.where(a, b, c) > 1}
    axes = np.linalg.qr(rng.standard_normal((20, 9)))[0].T
    additive = np.c_[a, np.eye(4)[b], np.eye(4)[c]] @ axes
    options = {"factors": ["a", "b", "c"], "derived": "choice", "rounds": 1}
    table = measure_geometry(additive, labels, **options, standardise=False, C=100)
    assert table["value"].notna().all()
    found = by_name(table)
    exact = [
        found[name, "b"] for name in ("decoding", "ccgp", "parallelism", "code_dimensionality")
    ]
    assert [*exact, found["interaction", "all"]] == same([1, 1, 1, 3, 0], 1e-6)
    decided = additive + 30 * np.outer(labels["choice"], rng.standard_normal(20))
    found = by_name(measure_geometry(decided, labels, **options, measures=["ccgp", "parallelism"]))
    assert [found["ccgp", "choice"], found["parallelism", "choice"]] == same([1, 1], 0.03)


@pytest.mark.parametrize(
    ("assume", "message"),
    [({"noise": False}, "has no noise"), ({"drift": "no"}, "True or False"), ("drift", "a dict")],
)
def test_a_bad_assumption_is_refused(rng, assume, message):
    labels = make_labels(rng)
    with pytest.raises(InputError, match=message):
        measure(plant(rng, labels), labels, assume=assume)


def test_the_command_says_what_it_chose_in_one_line_and_can_be_overruled(taskgeom, rng):
    patterns, labels, *_ = late_level(rng, 0)
    np.save("x.npy", patterns)
    labels.to_csv("y.csv", index=False)
    command = ("geometry", "x.npy", "y.csv", "--factors", "a", "--group", "run")
    (line,) = taskgeom(*command)[1].splitlines()
    assert "each run drifts alike, so each run's trends" in line
    assert taskgeom(*command, "--assume", "slow_noise=no")[1] == ""


def test_groups_that_take_turns_are_refused_if_slow_noise_runs_through_them(rng):
    patterns, labels, _ = blocks_without_a_group(rng, 0)
    labels = {**labels, "run": np.arange(120) % 4}
    with pytest.raises(InputError, match="lie in different values of run"):
        measure(patterns, labels, "a", measures="decoding")
    found = measure(rng.permutation(patterns), labels, "a", measures="decoding")
    assert found["decoding", "a"] == same(0.5, 0.15)
