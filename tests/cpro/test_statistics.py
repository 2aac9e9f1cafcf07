from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

from taskgeom.cpro.statistics import changes, compare, regressions, trends, with_regimes
from taskgeom.cpro.task import TIMEPOINTS

FEATURES = ["global", "stimulus", "context", "response"]


@pytest.fixture
def measure():
    rows = product(
        [0.01, 0.2, 3.0], range(6), FEATURES, ["all", "closure", "integration"], TIMEPOINTS
    )
    table = pd.DataFrame(rows, columns=["scale", "seed", "feature", "trials", "timepoint"])
    table["value"] = np.random.default_rng(0).normal(size=len(table))
    return with_regimes(table).sample(frac=1, random_state=0)  # nothing may depend on row order


def values(measure, query):
    return measure.query(query).sort_values(["scale", "seed"])["value"].to_numpy()


def accuracies(held_out):
    table = pd.DataFrame(product([0.01, 0.2, 3.0], range(6)), columns=["scale", "seed"])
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
        expected = stats.ttest_rel(values(here, first), values(here, second))
        assert curve.loc["Dly1_l", ["t", "p"]].tolist() == pytest.approx(list(expected))
        assert curve["q"].to_numpy() == pytest.approx(stats.false_discovery_control(curve["p"]))


def test_the_interaction_is_that_of_a_repeated_measures_anova(measure):
    cells = measure.query(
        "feature == 'response' and trials == 'all' and regime != 'between' "
        "and timepoint in ['Stim1_l', 'Dly1_e']"
    )
    anova = AnovaRM(cells, "value", "seed", ["regime", "timepoint"]).fit().anova_table
    row = (
        changes(measure).set_index(["feature", "start", "end"]).loc["response", "Stim1_l", "Dly1_e"]
    )
    assert [row["F"], row["p"]] == pytest.approx(
        anova.loc["regime:timepoint", ["F Value", "Pr > F"]].tolist()
    )
    rich = cells.query("regime == 'rich'").groupby("timepoint")["value"].mean()
    assert row["rich"] == pytest.approx(rich["Dly1_e"] - rich["Stim1_l"])


def test_trends_follow_the_order_of_time(measure):
    time = measure["timepoint"].map(TIMEPOINTS.index)
    falls = (measure["regime"] == "rich") & (measure["feature"] == "context")
    measure["value"] += 100 * time.where(~falls, -time)
    table = trends(measure, accuracies(np.repeat([0.9, 0.6, 0.3], 6))).set_index(
        ["trend", "regime"]
    )
    assert table.loc[("stimulus with time", "lazy"), "value"] == pytest.approx(1)
    assert table.loc[("stimulus with time", "lazy"), "p"] == pytest.approx(5.5e-7, rel=0.01)  # A.5
    assert table.loc[("context with stimulus", "rich"), "value"] == pytest.approx(-1)
    assert table.loc[("accuracy with scale", "all"), "value"] == pytest.approx(-1)


def test_regressions_recover_a_planted_predictor(measure):
    context = values(measure, "feature == 'context' and trials == 'all' and timepoint == 'Dly2_e'")
    table = regressions(measure, accuracies(0.6 - 0.1 * stats.zscore(context, ddof=1)))
    planted = table.query("model == 'features' and timepoint == 'Dly2_e'")
    assert planted.set_index("feature")["coefficient"].to_dict() == pytest.approx(
        {"stimulus": 0, "context": -0.1, "response": 0}
    )
    assert table.drop(planted.index)["r_squared"].max() < 0.7
