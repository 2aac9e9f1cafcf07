"""Patterns that are too many to copy give what an array gives, in memory that does not grow."""

import tracemalloc

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier

from taskgeom import InputError, map_geometry, measure_geometry
from taskgeom.analysis import limits, usable
from taskgeom.geometry import stored
from taskgeom.geometry.svm import classifier
from tests.plain.designs import make_labels, plant

RNG = np.random.default_rng(0)
LABELS = make_labels(RNG, (2, 2), runs=4, repeats=6)
CLEAN = np.stack([plant(RNG, LABELS, "a", "b", features=12, effect=0.4) for _ in range(10)], axis=2)


def in_pieces(monkeypatch, values):
    for module in (stored, classifier):
        monkeypatch.setattr(module, "PIECE", values)
    for module in (stored, usable):
        monkeypatch.setattr(module, "READ", values // 4)


def flawed(flaw):
    patterns = CLEAN.copy()
    if flaw == "counts":
        return ((patterns > 1) * np.round(10 * patterns)).astype(np.uint8)
    if flaw == "gaps":
        patterns[:, 2] = 1
        patterns[3] = patterns[5, 4, 0] = patterns[7, :, 3] = np.nan
    if flaw == "drift":
        patterns += 0.3 * (np.arange(96) % 24)[:, None, None]
    if flaw == "unequal":
        patterns *= 1 + LABELS["a"].to_numpy()[:, None, None]
    if flaw == "evoked":
        patterns += np.arange(10)
    return patterns


@pytest.mark.parametrize(
    ("flaw", "options"),
    [
        ("counts", {"details": ["confusion", "distances"]}),
        ("gaps", {"measures": ["decoding", "parallelism"], "intervals": True}),
        ("drift", {"group": None, "measures": "decoding", "permutations": 5}),
        ("unequal", {"measures": ["decoding", "parallelism"], "permutations": 3}),
        ("evoked", {"measures": "decoding", "cross_time": True, "permutations": 5}),
        ("evoked", {"measures": "decoding", "cross_time": True, "classifier": RidgeClassifier()}),
    ],
)
def test_pieces_give_what_the_whole_gives(monkeypatch, flaw, options):
    def run():
        given = {"group": "run", "rounds": 1, "details": "folds", **options}
        return measure_geometry(flawed(flaw), LABELS, ["a", "b"], **given)

    whole = run()
    in_pieces(monkeypatch, 6000)
    assert stored.is_stored(stored.chosen_from(CLEAN, *map(np.arange, (95, 10, 9))))
    pieces = run()
    assert pieces["geometry"].attrs == whole["geometry"].attrs
    for name, table in whole.items():
        # Surrogates and a null's draws are solved roughly, so a trial may fall the other way.
        loose = [column for column in ("chance", "p", "p_corrected") if column in table]
        exact = table.drop(columns=loose)
        pd.testing.assert_frame_equal(pieces[name].drop(columns=loose), exact, atol=1e-6)
        if loose:
            assert (pieces[name][loose] - table[loose]).abs().mean().max() < 0.02


def test_one_large_layer_is_fitted_in_single_precision_to_the_same_accuracy(monkeypatch):
    labels = make_labels(RNG, (2, 2), runs=3, repeats=80)
    patterns = 1e4 + plant(RNG, labels, "a", features=150, effect=0.1)
    for standardise in (True, False):
        options = {"measures": "decoding", "standardise": standardise}
        whole = measure_geometry(patterns, labels, "a", "run", **options)["value"]
        with monkeypatch.context() as patch:
            in_pieces(patch, 50_000)
            pieces = measure_geometry(patterns, labels, "a", "run", **options)["value"]
        assert 0.6 < whole[0] < 0.9
        assert pieces[0] == pytest.approx(whole[0], abs=2.5 / 960)


def test_a_map_of_stored_patterns_is_the_same(monkeypatch):
    mask = nib.Nifti1Image(np.ones((4, 5, 6)), np.diag([3, 3, 3, 1]))
    patterns = CLEAN.reshape(96, -1).astype(np.float32)
    patterns[:, 7] = 0

    def run():
        maps = map_geometry(patterns, LABELS, "a", "run", mask=mask, radius=3)
        return maps["decoding", "a"].get_fdata()

    whole = run()
    in_pieces(monkeypatch, 6000)
    np.testing.assert_allclose(run(), whole)


def peak_of(*arguments, **options):
    tracemalloc.start()
    measure_geometry(*arguments, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_memory_does_not_grow_with_the_times(monkeypatch, tmp_path):
    in_pieces(monkeypatch, 50_000)
    peaks = []
    for times in (2, 12, 96):  # the first compiles
        np.save(tmp_path / "counts.npy", RNG.poisson(0.3, (96, 100, times)).astype(np.uint8))
        peaks.append(peak_of(tmp_path / "counts.npy", LABELS, "a", "run", measures="decoding"))
    assert peaks[2] < 1.5 * peaks[1] < 96 * 100 * 96 * 8


def test_memory_across_times_does_not_grow_with_the_rounds(monkeypatch):
    monkeypatch.setattr(classifier, "BATCH", 20_000)
    options = {"measures": "shattering", "cross_time": True}
    patterns, labels = np.tile(CLEAN, 3)[1:, :2], LABELS[1:]
    _, few, many = (
        peak_of(patterns, labels, ["a", "b"], "run", rounds=n, **options) for n in (1, 2, 20)
    )
    assert many < 1.5 * few


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ((100_002, 2), "100,000 trials"),
        ((4, 1_000_001), "1,000,000 features"),
        ((4, 2, 5001), "5,000 times"),
        ((20_000, 2, 4000), "50,000,000 values of a feature"),
        ((1000, 600_000), "500,000,000 values at one time"),
        ((17_000, 17_000), "16,384 trials or features"),
    ],
)
def test_too_much_is_refused_before_any_value_is_read(monkeypatch, shape, message):
    monkeypatch.setattr("taskgeom.analysis.recordings.usable", None)
    with pytest.raises(InputError, match=message):
        measure_geometry(np.broadcast_to(np.float32(0), shape), {"a": np.arange(shape[0]) % 2}, "a")


def test_the_limits_hold_for_the_chosen_trials(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TRIALS", 50)
    arguments = CLEAN[..., 0], LABELS, "a", "run"
    with pytest.raises(InputError, match="50 trials"):
        measure_geometry(*arguments)
    assert len(measure_geometry(*arguments, measures="decoding", where={"run": [0, 1]})) == 1


def test_past_what_can_be_decomposed_only_decoders_are_taken(monkeypatch, caplog):
    monkeypatch.setattr(limits, "MAX_DECOMPOSED", 10)
    arguments = CLEAN[..., 0], LABELS, ["a", "b"], "run"
    assert {*measure_geometry(*arguments)["measure"]} == {"decoding", "ccgp", "shattering"}
    assert "Left out parallelism, interaction" in caplog.text
    for options, named in [
        ({"measures": "parallelism"}, "parallelism"),
        ({"permutations": 9}, "a null of random"),
    ]:
        with pytest.raises(InputError, match=f"For {named}"):
            measure_geometry(*arguments, **options)
