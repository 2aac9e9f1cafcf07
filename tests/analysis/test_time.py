"""`measure_geometry` over time, without a group, and with other classifiers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from taskgeom import SVM, InputError, measure_geometry
from taskgeom.plotting.geometry import draw_geometry
from tests.plain.designs import by_name, make_labels, measure, plant, same
from tests.plain.neurons import with_mne

RNG = np.random.default_rng(0)
LABELS = make_labels(RNG, (2, 2))
CODE = plant(RNG, LABELS, "a", effect=0.5, features=12)
# Nothing, the code, the code again with other noise, and the code upside down.
TIMED = np.stack(
    [plant(RNG, LABELS, features=12), CODE, CODE + plant(RNG, LABELS, features=12), -CODE], 2
)


def run(patterns=TIMED, labels=LABELS, factors=("a", "b"), group="run", **options):
    return measure_geometry(patterns, labels, factors, group, **{"rounds": 1, **options})


def test_each_time_gets_what_it_would_get_alone():
    labels = LABELS.assign(b=LABELS["b"].mask(LABELS.index % 7 == 0, 0))  # so that trials are drawn
    table = run(labels=labels, times=[-0.1, 0, 0.1, 0.2], rounds=3)
    assert [*table] == ["measure", "target", "value", "chance", "p", "time", "statistic"]
    for at, (_, rows) in enumerate(table.groupby("time")):
        assert by_name(rows) == same(measure(TIMED[..., at], labels, rounds=3))


@pytest.mark.parametrize("evoked", [False, True])
def test_the_matrix_across_times_is_mnes_once_each_time_is_centred(evoked):
    centred = TIMED - TIMED.mean(axis=0)
    given = centred + evoked * np.random.default_rng(1).normal(0, 3, TIMED.shape[1:])
    table = run(given, factors="a", measures="decoding", cross_time=True)
    ours = table.pivot(index="time", columns="test_time", values="value")
    theirs = with_mne(centred, *LABELS[["a", "run"]].to_numpy().T)
    assert np.abs(ours.to_numpy() - theirs).sum() < 2.5 / 80  # two trials, on a solver's boundary
    assert ours[3][1] < 0.3 < 0.7 < ours[2][1]


def test_the_diagonal_across_times_is_the_curve_and_other_measures_have_only_that():
    crossed = run(cross_time=True).query("time == test_time").drop(columns="test_time")
    pd.testing.assert_frame_equal(crossed.reset_index(drop=True), run())


def test_epochs_and_xarrays_bring_their_times_and_axes():
    import mne
    import xarray

    info = mne.create_info(13, 10, ["eeg"] * 12 + ["stim"])
    trigger = np.broadcast_to(LABELS["a"].to_numpy()[:, None, None], (len(LABELS), 1, 4))
    epochs = mne.EpochsArray(np.hstack([TIMED * 1e-6, trigger]), info, tmin=-0.1, verbose=False)
    array = xarray.DataArray(TIMED.T, dims=["time", "unit", "trial"], coords={"time": epochs.times})
    expected = run(times=epochs.times, measures="decoding")
    for given in (epochs, array):
        pd.testing.assert_frame_equal(run(given, measures="decoding"), expected)


def test_the_corrected_p_is_that_of_the_nulls_maximum():
    tables = run(measures=["decoding", "ccgp"], permutations=19, details="null", intervals=True)
    for key, rows in tables["geometry"].groupby(["measure", "target"]):
        draws = tables["null"].groupby(["measure", "target"]).get_group(key)
        wide = draws.pivot(index=["null", "permutation"], columns="time", values="value")
        for column, null in (
            ("p", wide.to_numpy()),
            ("p_corrected", wide.max(axis=1).to_numpy()[:, None]),
        ):
            reached = (null >= rows["value"].to_numpy() - 1e-9).reshape(-1, 19, 4).sum(axis=1)
            assert rows[column].tolist() == pytest.approx((1 + reached.max(axis=0)) / 20)
        assert (rows["null_low"] < 0.5).all()
        assert (rows["null_high"] > 0.5).all()
    found = tables["geometry"].query("measure == 'decoding' and target == 'a'")["p_corrected"]
    assert (found <= 0.05).tolist() == [False, True, True, True]


@pytest.mark.slow
def test_any_number_of_jobs_gives_the_same_table_and_a_bar_shows_on_request(capsys):
    options = {"measures": ["decoding", "ccgp"], "permutations": 60, "rounds": 2}
    expected = run(**options)
    assert capsys.readouterr().err == ""
    pd.testing.assert_frame_equal(
        run(n_jobs=2, progress=True, **options), expected, check_exact=True
    )
    assert "Permutations" in capsys.readouterr().err


def test_without_a_group_the_folds_are_stratified(caplog):
    tables = run(CODE, LABELS.drop(columns="run"), group=None, folds=4, details="folds")
    folds = tables["folds"].query("measure == 'decoding' and target == 'a'")
    assert folds["fold"].tolist() == ["1", "2", "3", "4"]
    assert folds["value"].mean() == pytest.approx(by_name(tables["geometry"])["decoding", "a"])
    assert (folds["value"].mean() > 0.7, caplog.text) == (True, "")


def test_another_classifier_gives_scikit_learns_accuracy_and_confusion():
    labels = make_labels(np.random.default_rng(1), (3,), repeats=8)
    patterns = plant(np.random.default_rng(1), labels, "a", effect=0.3)
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.1))
    guessed = cross_val_predict(model, patterns, labels["a"], cv=PredefinedSplit(labels["run"]))
    found = run(
        patterns,
        labels,
        "a",
        measures="decoding",
        classifier=model,
        standardise=False,
        details="confusion",
    )
    assert found["geometry"]["value"].item() == pytest.approx((guessed == labels["a"]).mean())
    ours = found["confusion"].pivot(index="true", columns="predicted", values="value")
    np.testing.assert_allclose(ours, pd.crosstab(labels["a"], guessed, normalize="index"))


def test_a_random_classifier_follows_the_seed():
    options = {"measures": "decoding", "classifier": RandomForestClassifier(1)}
    one, again, other = (run(CODE, seed=seed, **options)["value"].tolist() for seed in (0, 0, 1))
    assert one == again != other


@pytest.mark.parametrize("c", [0.003, 1.0])
def test_our_svm_is_scikit_learns_at_any_c(c):
    theirs = measure(
        CODE, LABELS, measures=["decoding", "ccgp"], classifier=SVC(kernel="linear", C=c)
    )
    assert measure(CODE, LABELS, measures=["decoding", "ccgp"], C=c) == pytest.approx(
        theirs, abs=0.013
    )
    ours, svc = (
        model.fit(CODE + 5, LABELS["a"]) for model in (SVM(c), SVC(kernel="linear", C=c, tol=1e-6))
    )
    np.testing.assert_allclose(ours.decision_function(CODE), svc.decision_function(CODE), atol=0.02)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_estimator_passes_scikit_learns_checks():
    assert {check["status"] for check in check_estimator(SVM())} <= {"passed", "skipped"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"times": [0, 1]}, r"2 times.*\(80, 12, 4\)"),
        ({"times": [0, 1, 1, 2]}, "A time repeats"),
        ({"patterns": TIMED.transpose(2, 0, 1)}, "Transpose"),
        ({"patterns": CODE, "cross_time": True}, "cross_time needs trials × features × times"),
        ({"cross_time": True, "measures": "parallelism"}, "needs a classifier's measure"),
        ({"details": "confusions"}, "The nearest is confusion"),
        ({"details": "null"}, "needs permutations"),
        ({"classifier": "LogisticRegresion"}, "The nearest is LogisticRegression"),
        ({"classifier": StandardScaler()}, "cannot predict"),
        ({"classifier": SVC(), "C": 2}, "Set it on your classifier"),
        ({"C": 0}, "C must be a number above 0"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"group": None, "blocks": "run"}, "Give a group too"),
        ({"derived": "run"}, "run does not follow from the factors"),
        ({"derived": "a"}, "a is a factor"),
        ({"factors": "a", "dichotomies": True}, "need 4, 6 or 8 cells"),
    ],
)
def test_what_cannot_be_done_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        run(**options)


def test_a_time_that_some_trials_lack_is_dropped_and_named(caplog):
    padded = TIMED.copy()
    padded[::3, :, -1] = np.nan
    pd.testing.assert_frame_equal(run(padded), run(TIMED[..., :3]))
    assert "Dropped the times 3, at which some trials are missing" in caplog.text


@pytest.mark.parametrize("times", [[3, 1, 2, 0], pd.interval_range(0, 4)[::-1]])
def test_a_curve_runs_forwards_in_time(times):
    table = run(factors="a", measures="decoding", times=times)
    x, y = draw_geometry(table).axes[0].lines[0].get_xydata().T
    assert (np.diff(x) == 1).all()
    assert y.tolist() == table["value"].iloc[np.argsort(times)].tolist()


def test_a_single_time_is_drawn_as_points_with_their_chance():
    table = run(TIMED[..., :1], measures="decoding", intervals=True)
    (ax,) = draw_geometry(table).axes
    assert [label.get_text() for label in ax.get_yticklabels()] == ["Decoding: a", "Decoding: b"]
    assert ax.lines[-1].get_xdata().tolist() == [0.5, 0.5]


def test_a_named_series_is_a_table_of_one_factor():
    options = {"factors": "a", "group": None, "measures": "decoding"}
    expected = run(CODE, LABELS[["a"]], **options)
    assert run(CODE, LABELS["a"], blocks=None, **options).equals(expected)
    with pytest.raises(InputError, match="dict of named columns"):
        run(CODE, LABELS["a"].to_numpy(), **options)


@pytest.mark.parametrize(
    "options",
    [{}, {"assume": {"drift": True}}, {"group": None, "assume": {"slow_noise": True}}],
    ids=["clean", "detrended", "stretches"],
)
def test_units_that_are_silent_at_one_time_change_nothing_there(options):
    active = TIMED[..., 1:3]
    later = (np.random.default_rng(1).normal(size=(len(LABELS), 8, 2)) + np.pi) * [0, 1]
    measures = ["decoding", "ccgp", "parallelism", "shattering", "rsa"]
    alone, joined = (
        run(patterns, models="design", measures=measures, **options).query("time == 0")["value"]
        for patterns in (active, np.concatenate([active, later], axis=1))
    )
    assert joined.tolist() == pytest.approx(alone.tolist(), abs=1e-4, nan_ok=True)


def test_independent_counts_with_silent_bins_seldom_have_slow_or_unequal_noise():
    datasets = np.random.default_rng(0).poisson(0.01, (20, len(LABELS), 10, 20))
    plans = [run(counts, measures="decoding").attrs["plan"] for counts in datasets]
    for finding in ("share noise", "noisier"):
        assert sum(finding in plan for plan in plans) <= 4  # a rate of 5% seldom gives more


def test_a_time_without_any_spike_has_no_dimensions_and_no_evidence_of_few():
    counts = np.random.default_rng(0).poisson(1, (len(LABELS), 10, 3)) * [0, 1, 1]
    row = run(counts, measures="participation_ratio", permutations=19).iloc[0]
    assert (row["value"], row["chance"], row["p"]) == (0, 0, 1)


def test_a_decoder_across_times_sees_a_unit_fall_silent_as_scikit_learn_does():
    patterns = TIMED[..., 1:3] + 10
    patterns[:, :4, 1] = 0
    table = run(patterns, factors="a", cross_time=True, assume={"evoked": False})
    model, a = make_pipeline(StandardScaler(), SVC(kernel="linear")), LABELS["a"]
    theirs = [
        model.fit(patterns[~test, :, 0], a[~test]).score(patterns[test, :, 1], a[test])
        for test in (LABELS["run"] == name for name in LABELS["run"].unique())
    ]
    ours = table.query("measure == 'decoding' and time == 0 and test_time == 1")["value"].item()
    assert ours == pytest.approx(np.mean(theirs), abs=0.02)
