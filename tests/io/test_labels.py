"""What `measure_geometry` makes of labels, and of patterns that do not fit them."""

import numpy as np
import pandas as pd
import pytest

from taskgeom import InputError, measure_geometry
from tests.plain.designs import make_labels, plant

rng = np.random.default_rng(0)
LABELS = make_labels(rng, (2, 2), runs=3)[2:].reset_index(drop=True)  # unequal, so draws count
PATTERNS = plant(rng, LABELS, "a", "b", effect=0.3)


def measure(labels=LABELS, patterns=PATTERNS, factors=("a", "b"), **options):
    return measure_geometry(patterns, labels, factors, "run", **{"rounds": 2, **options})


@pytest.mark.parametrize(
    "spellings", [("zebra", "ant"), (2.5, -1.0), (True, False), ("None", "null"), ("=1", "=2")]
)
def test_the_spelling_of_levels_changes_nothing(spellings, tmp_path):
    labels = LABELS.assign(a=[spellings[a] for a in LABELS["a"]], run="r" + LABELS["run"].map(str))
    labels.to_csv(tmp_path / "labels.csv", sep=";", decimal=",", encoding="utf-8-sig")
    for form in (labels, labels.to_dict("list"), labels.set_axis(labels.index[::-1])):
        pd.testing.assert_frame_equal(measure(form), measure())
    pd.testing.assert_frame_equal(measure(tmp_path / "labels.csv"), measure())


def test_one_number_in_several_spellings_is_one_level():
    spelt = [("{}", "{}.0", "0{}")[row % 3].format(a) for row, a in enumerate(LABELS["a"])]
    pd.testing.assert_frame_equal(measure(LABELS.assign(a=spelt)), measure())


def test_unlabelled_and_unwanted_trials_are_dropped(caplog):
    extra = pd.DataFrame({"a": [None, 7], "b": 0, "run": 0})
    labels, patterns = pd.concat([extra, LABELS]), np.vstack([PATTERNS[:2], PATTERNS])
    pd.testing.assert_frame_equal(measure(labels, patterns, where={"a": [0, 1]}), measure())
    pd.testing.assert_frame_equal(measure(labels.replace(7, np.nan), patterns), measure())
    assert "dropped 2 trials whose a is empty" in caplog.text


def test_labels_among_the_patterns_are_noticed(caplog):
    measure(patterns=np.column_stack([PATTERNS, LABELS["b"]]))
    assert "a feature that is the label b itself" in caplog.text
    with pytest.raises(InputError, match="are one table"):
        measure(patterns=LABELS)


def test_constant_and_missing_features_are_dropped_and_counted(caplog):
    bad = np.ones((len(LABELS), 3))
    bad[5, 1:] = np.nan, np.inf
    pd.testing.assert_frame_equal(measure(patterns=np.hstack([bad, PATTERNS])), measure())
    assert "dropped 3 constant or not finite features" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"patterns": PATTERNS.T}, r"\(30, 58\) and labels \(58, 3\).*Transpose"),
        ({"patterns": PATTERNS[1:]}, r"\(57, 30\) and labels \(58, 3\)"),
        ({"patterns": PATTERNS * 0}, "no feature is finite and varies"),
        ({"factors": ["a", "bb"]}, "no column bb. The nearest is b,"),
        ({"factors": ["a", "run"]}, "named twice"),
        ({"labels": LABELS.assign(a=1)}, "a has 1 different values"),
        ({"labels": LABELS.assign(run=1)}, "run has 1 different values"),
        ({"labels": LABELS.assign(a=LABELS["run"]), "factors": "a"}, "in only one run"),
        (
            {"labels": LABELS.assign(run=2 * LABELS["run"] + LABELS["a"]), "factors": "a"},
            "no run has every level",
        ),
        ({"where": {"a": [0, 11]}}, "a is never 11. The nearest is 1"),
        ({"rounds": 0}, "rounds must be a whole number from 1"),
        ({"permutations": 10**6}, "from 0 to 100,000"),
    ],
)
def test_a_design_that_cannot_be_measured_gets_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        measure(**options)


@pytest.mark.parametrize(("levels", "message"), [(201, "from 2 to 200"), (40, "limit is 1000")])
def test_too_many_levels_or_cells_are_refused(levels, message):
    trial = np.arange(402)
    labels = {"a": trial % levels, "b": trial % 40, "run": trial // 201}
    with pytest.raises(InputError, match=message):
        measure(labels, rng.random((402, 2)))


def test_codes_that_are_one_number_are_pointed_out(caplog):
    measure(LABELS.assign(a=np.where(LABELS["a"], "1.2", np.where(LABELS["b"], "1.1", "1.10"))))
    assert "as one number" in caplog.text


def test_an_index_in_another_order_is_pointed_out(caplog):
    measure(patterns=pd.DataFrame(PATTERNS))
    assert not caplog.text
    measure(LABELS.sort_values(["run", "a"]), pd.DataFrame(PATTERNS))
    assert "one index in different orders" in caplog.text


def test_columns_may_be_numbered():
    numbered = measure_geometry(PATTERNS, LABELS.set_axis([0, 1, 5], axis=1), [0, 1], 5, rounds=2)
    assert numbered["value"].equals(measure()["value"])


@pytest.mark.parametrize("name", ["factors", "group", "blocks", "audit", "measures", "where"])
def test_values_in_place_of_a_name_are_refused(name):
    with pytest.raises(InputError, match=name):
        measure_geometry(PATTERNS, LABELS, **{"factors": "a", "group": "run", name: PATTERNS})


def test_no_measure_depends_on_a_features_offset():
    moved = measure(patterns=PATTERNS + np.geomspace(1, 1e9, PATTERNS.shape[1]))
    pd.testing.assert_frame_equal(moved, measure(), atol=1e-4)
