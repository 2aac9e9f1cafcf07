"""What `measure_geometry` makes of labels, and of patterns that do not fit them."""

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat, savemat
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

from taskgeom import InputError, measure_geometry, prevalence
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


def test_labels_among_the_patterns_are_refused_but_for_states_without_noise():
    with pytest.raises(InputError, match="a feature that is the label b itself"):
        measure(patterns=np.column_stack([PATTERNS, LABELS["b"]]))
    exact = measure(patterns=LABELS[["a", "b"]].to_numpy())
    assert (exact.query("measure == 'decoding'")["value"] == 1).all()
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
        ({"patterns": PATTERNS.T}, r"\(30, 58\) and labels 58 rows.*Transpose"),
        ({"patterns": PATTERNS[1:]}, r"\(57, 30\) and labels 58 rows"),
        ({"patterns": PATTERNS * 0}, "no feature is finite and varies"),
        ({"factors": ["a", "bb"]}, "no column bb. The nearest is b"),
        ({"factors": ["a", "run"]}, "named twice"),
        ({"labels": LABELS.assign(a=1)}, "a needs from 2 .* and has 1 "),
        ({"labels": LABELS.assign(run=1)}, "run needs from 2 .* and has 1 "),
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


@pytest.mark.parametrize("twins", [("1.1", "1.10"), ("left", "Left"), ("go on", "go  on")])
@pytest.mark.parametrize("chosen", [False, True])
def test_spellings_that_may_be_one_level_or_two_are_refused(twins, chosen):
    labels = LABELS.assign(a=np.where(LABELS["a"], "2", np.where(LABELS["b"], *twins)))
    where = {"a": ["2", twins[0]]} if chosen else None
    with pytest.raises(InputError, match=r"a has .* which differ only in their spelling"):
        measure(labels, where=where)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_numbers_that_differ_by_rounding_are_one_level(dtype):
    left, right = np.array([[0.7, 0.5], [0.4, 0.2]], dtype)[:, LABELS["b"]]
    labels = LABELS.assign(a=np.where(LABELS["a"], left - right, dtype(0.5)))
    pd.testing.assert_frame_equal(measure(labels), measure())
    pd.testing.assert_frame_equal(measure(labels, where={"a": [0.3, 0.5]}), measure())


@pytest.mark.parametrize("close", [(1e-9, 1e-8), (20260101, 20260102), ("1" * 20, "1" * 19 + "2")])
def test_small_doses_and_long_codes_stay_apart(close):
    labels = LABELS.assign(a=np.where(LABELS["a"], *close))
    pd.testing.assert_frame_equal(measure(labels), measure())


def test_matlabs_vectors_and_cells_are_columns(tmp_path):
    a = np.append(LABELS["a"], np.nan)
    cells = np.array([*LABELS["b"].map({0: "cat", 1: "dog"}), ""], object)
    savemat(tmp_path / "y.mat", {"a": a[:, None], "b": cells, "run": [*LABELS["run"], 0]})
    found = measure(loadmat(tmp_path / "y.mat"), np.vstack([PATTERNS, PATTERNS[0] + 1]))
    pd.testing.assert_frame_equal(found, measure())


def test_a_column_of_two_words_keeps_both(tmp_path):
    names = LABELS["a"].map({0: "red ", 1: "blue "}) + LABELS["b"].map({0: "box", 1: "ring"})
    names.rename("kind").to_csv(tmp_path / "y.csv", index=False)
    table = measure_geometry(PATTERNS, tmp_path / "y.csv", "kind", measures="decoding")
    assert table["chance"].item() == 0.25


def test_an_index_in_another_order_is_refused_with_both_readings():
    patterns, labels = pd.DataFrame(PATTERNS), LABELS.sort_values(["run", "a"])
    with pytest.raises(InputError, match=r"labels\.loc\[patterns\.index\].*to_numpy"):
        measure(labels, patterns)
    pd.testing.assert_frame_equal(measure(labels.loc[patterns.index], patterns), measure())


@pytest.mark.parametrize("group", ["run", None])
def test_a_continuous_column_is_no_factor(group):
    labels = LABELS.assign(rt=np.random.default_rng(0).random(len(LABELS)))
    with pytest.raises(InputError, match=r"rt is continuous, with 58 values\. A factor has a few"):
        measure_geometry(PATTERNS, labels, "rt", group)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"permutations": True}, "permutations must be a whole number"),
        ({"C": True}, "C must be a number"),
        ({"standardise": "no"}, "standardise must be True or False"),
        ({"classifier": Ridge()}, "is a regressor"),
        ({"classifier": make_pipeline(KMeans(2))}, "is a clusterer"),
        ({"measures": "mvpa"}, "mvpa is not a measure. Choose among decoding"),
        ({"patterns": PATTERNS * 1j}, "holds complex128"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        measure(**options)


def test_whether_people_are_significant_is_no_p_value():
    with pytest.raises(InputError, match="one p-value"):
        prevalence(np.array([0.01, 0.5]) < 0.05)


def test_tesla_are_decoded_as_volts_are():
    options = {"standardise": False, "measures": "decoding"}
    tesla, volts = (measure(patterns=PATTERNS * unit, **options) for unit in (1e-13, 1e-6))
    assert volts["value"].min() > 0.65
    np.testing.assert_allclose(tesla["value"], volts["value"], atol=0.04)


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
