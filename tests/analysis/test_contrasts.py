"""`compare`, against SciPy."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from taskgeom import InputError, compare


@pytest.fixture
def table():
    rows = product(range(9), ["V1", "OFC", "ACC"], ["decoding", "effective_rank"])
    table = pd.DataFrame(rows, columns=["id", "roi", "measure"]).assign(target="a", chance=0.5)
    rng, patients = np.random.default_rng(0), table["id"] < 4
    value = 0.55 + rng.normal(size=len(table)) * np.where(patients, 0.2, 0.05)
    extras = {
        "p": np.nan,
        "voxels": rng.integers(99, size=len(table)),
        "site": table["id"].map(str),
    }
    return table.assign(value=value, group=np.where(patients, "patient", "control"), **extras)


def values(table, query):
    return table.query(f"measure == 'decoding' and {query}")["value"]


def assert_is(row, result):
    assert row[["t", "p", "low", "high"]].tolist() == pytest.approx(
        [*result, *result.confidence_interval()]
    )


def test_against_chance_with_q_over_the_regions(table):
    found = compare(table, subject="id").set_index(["measure", "roi"])
    assert_is(
        found.loc["decoding", "OFC"], stats.ttest_1samp(values(table, "roi == 'OFC'") - 0.5, 0)
    )
    decoding = found.loc["decoding"]
    assert decoding["q"].tolist() == pytest.approx(stats.false_discovery_control(decoding["p"]))
    assert found.loc["effective_rank", "p"].isna().all()


def test_regions_are_paired_by_participant_whatever_the_order_of_the_rows(table, caplog):
    mixed = pd.concat([table[:6], table[6:].sample(frac=1, random_state=0)]).query(
        "not (id == 8 and roi == 'OFC')"
    )
    row = compare(mixed, "roi", "id").iloc[0]
    assert row[["first", "second", "n"]].tolist() == ["V1", "OFC", 8]
    assert_is(
        row,
        stats.ttest_rel(*(values(table, f"id < 8 and roi == '{roi}'") for roi in ("V1", "OFC"))),
    )
    assert "lack of one side: 8" in caplog.text


def test_groups_of_participants_get_welchs_test(table):
    row = compare(table, "group", "id").iloc[0]
    assert row[["roi", "first", "second", "n"]].tolist() == ["V1", "patient", "control", 9]
    sides = (
        values(table, f"roi == 'V1' and group == '{group}'") for group in ("patient", "control")
    )
    assert_is(row, stats.ttest_ind(*sides, equal_var=False))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no column subject"),
        ({"subject": "id", "between": "ROI"}, "The nearest is roi"),
        ({"subject": "id", "between": "target"}, "has 1 different values"),
        ({"subject": "id", "by": []}, "several rows"),
    ],
)
def test_a_table_that_cannot_be_tested_is_refused(table, options, message):
    with pytest.raises(InputError, match=message):
        compare(table, **options)


def of_two_labs(times):
    values = np.random.default_rng(0).normal(0.6, 0.1, (8, 3))
    rows = {"measure": "decoding", "target": "a", "chance": 0.5}
    tables = (
        pd.DataFrame(
            rows | {"subject": at, "lab": "AB"[at % 2], "time": times[at % 2], "value": row}
        )
        for at, row in enumerate(values)
    )
    return values, pd.concat(tables)


def test_times_that_differ_by_rounding_are_tested_once_on_everyone():
    values, table = of_two_labs([[0, 0.1, 0.3], [1e-17, np.float32(0.1), 0.1 + 0.2]])
    found = compare(table)
    assert (found["time"].tolist(), found["n"].tolist()) == ([0, 0.1, 0.3], [8] * 3)
    np.testing.assert_allclose(found["p"], stats.ttest_1samp(values, 0.5).pvalue)
    assert len(compare(table, between="lab")) == 3


def test_a_group_that_is_spelt_in_two_ways_is_refused():
    _, table = of_two_labs([[0, 1, 2]] * 2)
    with pytest.raises(InputError, match="lab has a, A, which differ only in their spelling"):
        compare(table.assign(lab=np.where(table["subject"], table["lab"], "a")), between="lab")


def test_factors_with_other_numbers_of_levels_leave_the_models_to_be_compared():
    kinds = [("decoding", "a", 1 / 2), ("decoding", "b", 1 / 3), ("rsa", "a", 0), ("rsa", "b", 0)]
    rows = [(subject, *kind) for subject in range(5) for kind in kinds]
    table = pd.DataFrame(rows, columns=["subject", "measure", "target", "chance"])
    table["value"] = np.random.default_rng(0).random(len(table))
    (row,) = compare(table, between="target").itertuples()
    paired = stats.ttest_rel(table["value"][2::4], table["value"][3::4])
    assert (row.measure, row.p) == ("rsa", pytest.approx(paired.pvalue))
    with pytest.raises(InputError, match="same number of levels"):
        compare(table.query("measure == 'decoding'"), between="target")
