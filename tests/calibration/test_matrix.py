"""The calibration matrix, small. Every cell is judged alone."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from taskgeom.calibration import WORLDS
from taskgeom.calibration.matrix import is_null, measure_world, rates
from taskgeom.calibration.worlds import simulate
from taskgeom.resources import ROOT, read_yaml

DATASETS = 40


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "analysis"),
    [
        ("drift", "measure_geometry"),
        ("slow", "study2"),
        ("slow", "over_time"),
        ("drift", "sessions"),
        ("slow", "beyond_factors"),
        ("white", "populations"),
    ],
)
def test_no_test_fires_too_often_and_the_main_ones_do_fire(world, analysis, monkeypatch):
    monkeypatch.setattr("taskgeom.calibration.matrix.FEWEST", 5)  # datasets with each code
    monkeypatch.setattr("taskgeom.calibration.matrix.SHARES", {})
    results = measure_world(world, analysis, DATASETS, seed=0)
    judged = 0
    for (test, measure, target), rows in results.groupby(["test", "measure", "target"]):
        null = rows.query("planted == 'nothing'")["value"].dropna()
        if is_null(world, measure, target) and len(null):
            judged += 1
            if test == "permutation":
                assert (null <= 0.05).sum() <= stats.binom.isf(0.001, len(null), 0.05), measure
            else:
                assert stats.ttest_1samp(null, 0).pvalue > 0.001, (measure, target)
    assert judged >= (4 if analysis == "populations" else 8)
    main = results.query("planted == 'additive' and target in ['goal', 'ccgp']")
    # The six distances of a 2 × 2 design leave one dataset's test of a model almost no power.
    main = main.query("not (measure == 'rsa' and test == 'permutation')")
    for (test, measure), rows in main.groupby(["test", "measure"]):
        lowest = rows["value"].min()
        assert lowest <= 0.05 if test == "permutation" else lowest > 0, measure


def test_the_rates_show_a_test_that_is_biased_and_one_that_never_fires():
    rng, tables = np.random.default_rng(0), []
    for test, measure, null, planted in (
        ("permutation", "fair", np.linspace(0.001, 1, 400), np.zeros(40)),
        ("permutation", "mute", np.ones(400), np.ones(40)),
        ("group", "biased", rng.normal(0.7, 1, 400), rng.normal(3, 1, 40)),
    ):
        kinds = ["nothing"] * 400 + ["additive"] * 40
        row = {"test": test, "measure": measure, "planted": kinds, "value": [*null, *planted]}
        tables.append(pd.DataFrame(row))
    results = pd.concat(tables, ignore_index=True)
    table = rates(results.assign(world="white", analysis="x", target="goal", noticed=0), 2000, 0)
    assert table["rate"].tolist() == pytest.approx([0.05, 0, 0.84], abs=0.08)  # the t-test's power
    assert table["power"].tolist() == [1, 0, 1]
    assert table.loc[0, ["low", "high"]].tolist() == pytest.approx([0.0308, 0.0762], abs=1e-4)


def test_each_world_has_what_it_is_named_for():
    def draw(world):
        return simulate(world, "nothing", np.random.default_rng(0))

    assert read_yaml(ROOT / "config/config.yaml")["calibration"]["worlds"] == [*WORLDS]
    assert draw("unbalanced")[1]["goal"].mean() == pytest.approx(0.75, abs=0.03)
    patterns, labels = draw("unequal_noise")
    assert patterns[labels["goal"] == 0].std() == pytest.approx(2, abs=0.15)
    patterns, _ = draw("slow")
    assert np.mean(patterns[1:] * patterns[:-1]) == pytest.approx(0.8, abs=0.15)
    assert draw("drift")[1].groupby("run")["goal"].mean()[[0, 3]].tolist() == [0.25, 0.75]
    assert draw("correlated")[1].corr().loc["goal", "uncertainty"] == pytest.approx(0.5)
    assert np.ptp(np.log10(draw("scales")[0].std(axis=0))) > 2.5
