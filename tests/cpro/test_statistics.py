from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

from taskgeom.cpro.statistics import MODELS, changes, compare, compare_contexts, trends
from taskgeom.cpro.task import TIMEPOINTS
from taskgeom.errors import InputError
from taskgeom.regimes.population import final_scores, gather, summarise_accuracy, summarise_learning
from taskgeom.regimes.statistics import regressions, summarise

FEATURES = ["global", "stimulus", "context", "response"]
NETWORKS = list(product([0.01, 0.2, 3.0], range(6)))


def make_measure(networks=NETWORKS, diverged=(), features=FEATURES):
    rows = product(features, ["all", "closure", "integration"], TIMEPOINTS)
    table, rng = (
        pd.DataFrame(rows, columns=["feature", "trials", "timepoint"]),
        np.random.default_rng(0),
    )
    tables = [table.assign(value=rng.normal(size=len(table))) for _ in networks]
    tables = [t[:0] if key in diverged else t for key, t in zip(networks, tables, strict=True)]
    # Nothing may depend on the order of rows.
    return gather("main", networks, tables).sample(frac=1, random_state=0)


@pytest.fixture
def measure():
    return make_measure()


def values(measure, query):
    return measure.query(query).sort_values(["scale", "seed"])["value"].to_numpy()


def accuracies(held_out):
    table = pd.DataFrame(NETWORKS, columns=["scale", "seed"])
    return pd.concat(
        [table.assign(split="test", accuracy=held_out), table.assign(split="train", accuracy=1)]
    )


def test_comparisons_are_paired_by_seed(measure):
    tests = compare(measure).set_index(["contrast", "regime", "feature", "timepoint"])
    here = measure.query("feature == 'context' and timepoint == 'Dly1_l'")
    for key, first, second in [
        (
            ("rich - lazy", "both"),
            "scale == 0.01 and trials == 'all'",
            "scale == 3 and trials == 'all'",
        ),
        (
            ("closure - integration", "lazy"),
            "scale == 3 and trials == 'closure'",
            "scale == 3 and trials == 'integration'",
        ),
    ]:
        curve = tests.xs((*key, "context"), level=[0, 1, 2])
        differences = values(here, first) - values(here, second)
        t = differences.mean() / stats.sem(differences)
        assert curve.loc["Dly1_l", ["difference", "t", "p"]].tolist() == pytest.approx(
            [differences.mean(), t, 2 * stats.t.sf(abs(t), 5)]
        )
        assert curve["q"].to_numpy() == pytest.approx(stats.false_discovery_control(curve["p"]))


def test_the_interaction_of_each_pair_of_timepoints_is_a_squared_paired_t():
    measure = make_measure(features=["response"])
    table = changes(measure).query("trials == 'all'")
    assert len(table) == 45
    for row in table.itertuples():
        rich, lazy = (
            values(
                measure, f"trials == 'all' and regime == '{regime}' and timepoint == '{row.end}'"
            )
            - values(
                measure, f"trials == 'all' and regime == '{regime}' and timepoint == '{row.start}'"
            )
            for regime in ("rich", "lazy")
        )
        t, p = stats.ttest_rel(rich, lazy)
        expected = (t**2, p, rich.mean(), rich.mean() - lazy.mean())
        assert (row.F, row.p, row.rich, row.difference) == pytest.approx(expected)

    early = measure[measure["timepoint"].isin(TIMEPOINTS[:2])]
    cells = early.query("trials == 'all' and regime != 'between'")
    anova = AnovaRM(cells, "value", "seed", ["regime", "timepoint"]).fit().anova_table
    assert table["F"].iloc[0] == pytest.approx(anova["F Value"].iloc[-1])


def test_contexts_are_compared_by_a_corrected_anova():
    rng = np.random.default_rng(0)
    scores = rng.normal([0.5, 0.6, 0.7, 0.9], [0.02, 0.1, 0.2, 0.3], (8, 4))
    long = pd.DataFrame(scores).rename_axis(index="seed", columns="context").stack()
    long = long.reset_index(name="value").assign(regime="rich")
    f = AnovaRM(long, "value", "seed", ["context"]).fit().anova_table["F Value"].item()
    spectrum = np.linalg.eigvalsh(np.cov((scores - scores.mean(axis=1, keepdims=True)).T))
    epsilon = spectrum.sum() ** 2 / (3 * (spectrum**2).sum())
    expected = [np.ptp(scores.mean(axis=0)), f, stats.f.sf(f, 3 * epsilon, 21 * epsilon)]
    assert compare_contexts(long).loc[0, ["spread", "F", "p"]].tolist() == pytest.approx(expected)


def test_trends_follow_the_order_of_time(measure):
    time = measure["timepoint"].map(TIMEPOINTS.index)
    falls = (measure["regime"] == "rich") & (measure["feature"] == "context")
    measure["value"] += 100 * time.where(~falls, -time)
    measure.loc[(measure["feature"] == "global") & (time == 0), "value"] = np.nan
    table = trends(measure, accuracies(np.repeat([0.9, 0.6, 0.3], 6))).set_index(
        ["trend", "regime"]
    )
    assert table.loc[("stimulus with time", "lazy"), "value"] == pytest.approx(1)
    assert table.loc[("stimulus with time", "lazy"), "p"] == pytest.approx(5.5e-7, rel=0.01)  # A.5
    assert table.loc[("global with time", "lazy"), "p"] == pytest.approx(2 / 362_880)  # 9 points
    assert table.loc[("context with stimulus", "rich"), "value"] == pytest.approx(-1)
    assert table.loc[("accuracy with scale", "all"), "value"] == pytest.approx(-1)


def test_intervals_of_means_and_changes_are_scipys(measure):
    here = measure.query("feature == 'context' and trials == 'all'")
    rich, lazy = (
        [values(here, f"regime == '{regime}' and timepoint == '{time}'") for time in TIMEPOINTS[:2]]
        for regime in ("rich", "lazy")
    )
    first = "feature == 'context' and timepoint == 'Rule' and regime in ['rich', 'both']"
    change = changes(here).iloc[0]
    for row, prefix, sample in [
        (summarise(here).query(first).iloc[0], "", rich[0]),
        (compare(here).query(first).iloc[0], "difference_", rich[0] - lazy[0]),
        (change, "rich_", rich[1] - rich[0]),
        (change, "difference_", rich[1] - rich[0] - lazy[1] + lazy[0]),
    ]:
        expected = stats.ttest_1samp(sample, 0).confidence_interval()
        assert (row[f"{prefix}low"], row[f"{prefix}high"]) == pytest.approx(expected)


def test_a_trends_interval_narrows_as_the_seeds_agree(monkeypatch):
    monkeypatch.setattr("taskgeom.cpro.statistics.RESAMPLINGS", 50)
    measure, rng = make_measure(features=["stimulus", "context"]), np.random.default_rng(0)
    steady = measure["regime"] == "lazy"
    measure["value"] += 100 * measure["timepoint"].map(TIMEPOINTS.index) * steady
    table = trends(measure, accuracies(0.5), rng).query("trend == 'context with time'")
    rich, lazy = table[["value_low", "value_high"]].to_numpy()
    assert lazy == pytest.approx([1, 1])
    assert rich[1] - rich[0] > 0.4
    few = trends(measure.query("seed < 4"), accuracies(0.5), rng)
    assert few["value_low"].isna().all()


def test_regressions_recover_a_planted_predictor(measure):
    context = values(measure, "feature == 'context' and trials == 'all' and timepoint == 'Dly2_e'")
    table = regressions(measure, accuracies(0.6 - 0.1 * stats.zscore(context, ddof=1)), MODELS)
    planted = table.query("model == 'features' and timepoint == 'Dly2_e'")
    assert planted.set_index("feature")["coefficient"].to_dict() == pytest.approx(
        {"stimulus": 0, "context": -0.1, "response": 0}
    )
    assert table.drop(planted.index)["r_squared"].max() < 0.7


def test_one_seed_gives_differences_and_no_tests():
    measure = make_measure([(0.01, 0), (3.0, 0)], features=["global"])
    for table in (compare(measure), changes(measure)):
        assert table["difference"].notna().all()
        assert table["p"].isna().all()


def test_a_diverged_network_enters_no_statistic():
    measure = make_measure(diverged=[(3.0, 2)])
    assert summarise(measure).groupby("regime")["n"].max().to_dict() == {
        "rich": 6,
        "between": 6,
        "lazy": 5,
    }
    assert set(compare(measure).query("regime == 'both'")["n"]) == {5}
    held_out = np.where([key == (3.0, 2) for key in NETWORKS], np.nan, np.linspace(1, 0, 18))
    fits = regressions(measure, accuracies(held_out), MODELS)
    assert set(fits["n"]) == {17}
    assert fits["coefficient"].notna().all()
    with pytest.raises(InputError, match=r"of main diverged.*learning_rate"):
        make_measure(diverged=NETWORKS)


def test_a_diverged_network_is_counted_and_its_early_epochs_are_left_out():
    def curve(*scores):
        return pd.DataFrame({"epoch": [0, 5], "split": "test", "loss": scores, "accuracy": scores})

    networks = [(1.0, 0), (1.0, 1), (2.0, 0)]
    curves = gather("main", networks, [curve(0.2, 0.8), curve(0.4, np.nan), curve(0.1, np.nan)])
    summary = summarise_accuracy(final_scores(curves), ["seeds 2 (full: 10)"])
    assert summary[["n", "diverged"]].to_numpy().tolist() == [[1, 1], [0, 1]]
    assert summary["mean"][0] == 0.8
    assert summary["protocol"][0] == "seeds 2 (full: 10), 2 of 3 networks diverged, left out"
    assert summarise_learning(curves).query("score == 'loss'")["mean"].tolist() == [0.2, 0.8]
