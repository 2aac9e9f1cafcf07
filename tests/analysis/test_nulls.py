"""What `measure_geometry` must not take for a code, and what must not change its results."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter
from scipy.spatial.distance import pdist
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from taskgeom import describe, measure_geometry
from taskgeom.analysis import table
from taskgeom.geometry.nulls import Tally
from taskgeom.geometry.places import random_places
from tests.plain.designs import dataset, make_labels, measure, plant, same


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def dealt(rng, *counts):
    """A run for each list of the four cells' counts."""
    cells = np.concatenate(
        [rng.permutation(np.repeat(range(4), run_counts)) for run_counts in counts]
    )
    run = np.repeat(range(len(counts)), np.sum(counts, axis=1))
    return pd.DataFrame({"a": cells // 2, "b": cells % 2, "run": run})


def share_at_the_lowest_p(draw, n, key, **options):
    """With 9 permutations, a tenth of the p-values should be 0.1."""
    # Each dataset gets its own null. Nine shared draws would make them all lucky or unlucky.
    options |= {"column": "p", "permutations": 9}
    tables = (
        measure(*draw(np.random.default_rng(seed)), seed=n + seed, **options) for seed in range(n)
    )
    return np.mean([table[key] <= 0.1 for table in tables])


@pytest.mark.parametrize(("name", "copies"), [("ccgp", 1), ("parallelism", 10)])
def test_cells_at_random_places_are_not_abstract(name, copies):
    def draw(rng, terms=("ab",)):
        labels = make_labels(rng, (2, 2), runs=2, repeats=8)
        patterns = np.repeat(plant(rng, labels, *terms, features=8, effect=0.7), copies, axis=1)
        return patterns + 0.1 * rng.standard_normal(patterns.shape), labels

    assert share_at_the_lowest_p(draw, 60, (name, "a"), measures=name) < 0.2
    assert share_at_the_lowest_p(lambda rng: draw(rng, "a"), 10, (name, "a"), measures=name) > 0.6


def test_a_code_without_noise_gets_its_tests_too():
    labels = make_labels(np.random.default_rng(0), (2, 2))
    patterns = labels[["a", "b"]].to_numpy() @ np.random.default_rng(1).normal(size=(2, 30))
    p = measure(patterns, labels, column="p", permutations=39)
    assert p["parallelism", "a"] < 0.15  # shuffles often reach 1 too
    assert p["interaction", "all"] == 1


def test_p_hardly_depends_on_the_seed(rng):
    labels = pd.DataFrame({"a": rng.random(160) < 0.3})
    patterns, options = plant(rng, labels, "a", effect=0.05), {"measures": "decoding"}
    p = pd.concat(
        measure_geometry(patterns, labels, "a", permutations=999, seed=seed, **options)
        for seed in range(5)
    )["p"]
    assert p.between(0.05, 0.9).all()  # where it is free to move
    assert np.ptp(p) < 0.2


def test_drift_is_no_parallelism_when_the_labels_drift_too(rng):
    labels = dealt(rng, *([k, k, 12 - k, 12 - k] for k in (9, 8, 7, 5, 4, 3)))
    noise = plant(rng, labels, features=300)
    drift = 0.3 * labels[["run"]].to_numpy() * rng.standard_normal(300)
    options = {"column": "statistic", "measures": "parallelism", "standardise": False}
    before, after = (measure(patterns, labels, **options) for patterns in (noise, noise + drift))
    assert after == pytest.approx(before, abs=1e-9)


def test_a_rare_and_noisy_level_is_no_interaction():
    def draw(rng):
        labels = dealt(rng, *[[6, 6, 2, 2]] * 3)
        return plant(rng, labels, features=50) * (1 + labels[["a"]].to_numpy()), labels

    assert share_at_the_lowest_p(draw, 150, ("interaction", "all"), measures="interaction") < 0.16


def test_noisy_trials_do_not_lower_the_dimensionality():
    def draw(rng):
        labels = make_labels(rng, (2, 2))
        return plant(rng, labels) * (1 + labels[["a"]].to_numpy()), labels

    key = ("effective_rank", "all")
    assert share_at_the_lowest_p(draw, 40, key, measures="effective_rank") < 0.2


@pytest.mark.parametrize(("memory", "tested"), [(0.5, False), (-0.5, False), (0, True)])
def test_dimensionality_has_no_p_under_slow_noise(rng, caplog, memory, tested):
    labels = make_labels(rng, (2, 2)).sort_values(["a", "b"], ignore_index=True)
    noise = lfilter([1], [1, -memory], rng.standard_normal((len(labels), 2000)), axis=0)
    patterns = noise + plant(rng, labels, "a", features=2000)
    options = {"measures": "effective_rank", "permutations": 9}
    table = measure_geometry(patterns, labels, ["a", "b"], "run", **options)
    assert table["p"].item() == same(0.1 if tested else np.nan)
    assert ("Effective rank was tested" in describe(table)) == tested
    assert ("so it gets no p-value" in caplog.text) != tested


@pytest.mark.parametrize("runs", [2, 6])
def test_a_code_generalises_across_sessions(rng, caplog, runs):
    labels = make_labels(rng, (2,), runs, repeats=48 // runs).eval(f"b = run >= {runs // 2}")
    patterns = plant(rng, labels, "a", "b", features=50, effect=0.4)
    found = measure(patterns, labels, permutations=3)
    svc = make_pipeline(StandardScaler(), SVC(kernel="linear"))
    expected = [
        svc.fit(patterns[train], labels["a"][train]).score(patterns[~train], labels["a"][~train])
        for train in (labels["b"], ~labels["b"])
    ]
    assert found["ccgp", "a"] == pytest.approx(np.mean(expected), abs=0.015)
    assert found["parallelism", "a"] > 0.3
    assert np.isnan([found[name, "b"] for name in ("decoding", "ccgp", "parallelism")]).all()
    assert "b never changes within a run" in caplog.text
    assert "lacks" not in caplog.text


def test_both_participation_ratios_go_by_their_own_names(rng):
    labels = make_labels(rng)
    patterns = plant(rng, labels, "a", "b")
    singular = np.linalg.svd(patterns - patterns.mean(axis=0), compute_uv=False)
    names = ["participation_ratio", "participation_ratio_unsquared"]
    expected = [spectrum.sum() ** 2 / (spectrum**2).sum() for spectrum in (singular**2, singular)]
    assert [*measure(patterns, labels, measures=names).values()] == pytest.approx(expected)


def example(seed):
    rng = np.random.default_rng(seed)
    labels = make_labels(rng, (2, 2), runs=3, repeats=6)
    return rng, labels, plant(rng, labels, "a", "b", "ab", effect=0.3, features=20)


def assert_same(before, after):
    """Accuracies may move by a trial or by the undersampling, and the rest by rounding."""
    for key, value in before.items():
        drawn = key[0] == "shattering" and key[1] == "linear"
        exact = key[0] not in ("decoding", "ccgp", "shattering")
        assert after[key] == same(value, 1e-6 if exact else 0.05 if drawn else 0.02), key


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_the_order_of_trials_and_the_names_of_levels_change_nothing(seed):
    rng, labels, patterns = example(seed)
    order = np.lexsort((rng.random(len(labels)), labels["run"]))
    renamed = labels.assign(a=labels["a"].map({0: "z", 1: "y"}), b=1 - labels["b"])
    before = measure(patterns, labels, rounds=10)
    assert_same(before, measure(patterns[order], renamed.iloc[order], rounds=10))


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_a_features_offset_changes_nothing_and_its_unit_only_dimensionality(seed):
    rng, labels, patterns = example(seed)
    before, raw = measure(patterns, labels), measure(patterns, labels, standardise=False)
    shifted = patterns + 10 ** rng.uniform(0, 8, 20)
    assert_same(before, measure(shifted, labels))
    assert_same(raw, measure(shifted, labels, standardise=False))
    scaled = patterns * 10 ** rng.uniform(-4, 4, 20)
    unitless = {key: before[key] for key in [*before][:-2] if key[0] != "code_dimensionality"}
    assert_same(unitless, measure(scaled, labels))
    options = {"column": "p", "permutations": 19, "measures": ["parallelism", "interaction"]}
    assert measure(scaled, labels, **options) == measure(patterns, labels, **options)


def test_a_test_that_stops_early_keeps_every_small_p_and_its_false_positives():
    rng = np.random.default_rng(0)
    observed, null = rng.normal(size=20_000), rng.normal(size=(200, 20_000))
    whole, early = Tally(observed).add(null), Tally(observed, enough=21)
    for block in np.split(null, [7, 50]):
        early.add(block)
    small = whole.p <= 0.1
    np.testing.assert_array_equal(early.p[small], whole.p[small])
    assert (early.p[~small] > 0.1).all()
    for alpha in (0.2, 0.5):
        assert alpha - 0.03 < (early.p <= alpha).mean() < alpha + 0.01
    assert early.drawn.mean() < 75


def test_stopping_early_saves_draws_and_depends_on_neither_cores_nor_details(monkeypatch):
    rng = np.random.default_rng(0)
    labels = make_labels(rng, (2, 2), runs=3, repeats=3)
    arguments = plant(rng, labels, "a", features=20), labels, ["a", "b"], "run"
    options = {"measures": "ccgp", "permutations": 600, "rounds": 1}
    every = measure_geometry(*arguments, **options, details="null")
    assert len(every["null"]) == 2 * 2 * 600
    assert every["geometry"]["p"][0] < 0.02 < 0.1 < every["geometry"]["p"][1]
    assert measure_geometry(*arguments, **options, n_jobs=2)["p"].equals(every["geometry"]["p"])
    drawn, draw_null = [], table.draw_null
    monkeypatch.setattr(
        table, "draw_null", lambda *given: drawn.append(given[1]) or draw_null(*given)
    )
    assert measure_geometry(*arguments, **options)["p"].equals(every["geometry"]["p"])
    assert sum(block.size for block in drawn if block.variable == "a") == 1200
    assert sum(block.size for block in drawn if block.variable == "b") < 1200


@pytest.mark.parametrize("features", [8, 200])
@pytest.mark.parametrize("per_feature", [True, False])
def test_compact_random_places_are_the_same_places(features, per_feature):
    rng = np.random.default_rng(0)
    labels = make_labels(rng, (3, 2), runs=2, repeats=3)
    data = dataset(plant(rng, labels, "ab", features=features), a=labels["a"], b=labels["b"])
    full, compact = (
        next(random_places(data, per_feature, 2, np.random.default_rng(1), switch))
        for switch in (False, True)
    )
    np.testing.assert_allclose(full.residuals(), data.residuals(), atol=1e-9)
    unit = data.residuals().std(axis=0) if per_feature else 1
    expected, found = pdist(full.patterns / unit), pdist(compact.patterns)
    np.testing.assert_allclose(
        found, expected * (found[0] / expected[0] if per_feature else 1), 1e-4
    )
    assert compact.patterns.shape[1] == min(36, features)
    if per_feature:
        assert compact.patterns.var(axis=0).sum() == pytest.approx(features)
