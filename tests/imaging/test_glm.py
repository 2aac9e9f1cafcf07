"""Whose response is in an event's pattern. The BOLD has a planted response per event."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from nilearn.glm.first_level import compute_regressor
from scipy.signal import detrend

from taskgeom import measure_geometry
from taskgeom.errors import InputError
from taskgeom.imaging.patterns import Request, extract_patterns
from tests.imaging.datasets import SHAPE, write_image, write_json, write_tsv

VOXELS, TR = np.prod(SHAPE), 2.0


@pytest.fixture
def estimate(tmp_path, caplog):
    """Plant a response per event and voxel in each run. Returns the estimates and the truth."""
    caplog.set_level(logging.INFO, "taskgeom")

    def run(*runs, tail=24, noise=0.0, trend=0.0, **request):
        rng, truths = np.random.default_rng(0), []
        for number, (onsets, durations) in enumerate(runs, 1):
            events = pd.DataFrame({"onset": onsets, "duration": durations})
            times = np.arange(0, (events["onset"] + events["duration"]).max() + tail, TR)
            # One step of nilearn's clock, with the area of 1 s, stands for an instant.
            boxes = events.assign(height=np.where(events["duration"], 1, 50 / TR)).to_numpy()
            design = np.hstack([compute_regressor(box[:, None], "spm", times)[0] for box in boxes])
            truths.append(1 + rng.standard_normal((len(events), VOXELS)))
            signal = design @ truths[-1] + np.outer(trend * times, rng.standard_normal(VOXELS))
            signal += noise * rng.standard_normal(signal.shape)
            stem = tmp_path / f"sub-1/func/sub-1_task-a_run-{number}"
            bold = 100 + signal - signal.mean(axis=0)
            write_image(Path(f"{stem}_bold.nii"), bold.T.reshape(*SHAPE, -1))
            write_tsv(f"{stem}_events.tsv", events)
        write_json(tmp_path / "task-a_bold.json", RepetitionTime=TR)
        mask = write_image(tmp_path / "mask.nii", np.ones(SHAPE))
        return patterns_of(tmp_path, mask, **request)[0], np.vstack(truths)

    return run


def patterns_of(root, mask, **request):
    rois = {"all": {"mask": str(mask), "bilateral": True}}
    found = extract_patterns(root, None, rois, Request(**request))
    return found.patterns["all_LR"], found.labels


def pairs(gap, duration=1.0):
    """Sixteen cues, each with a target ``gap`` seconds later."""
    return (16.0 * np.arange(1, 17)[:, None] + [0, gap]).ravel(), duration


def blocks(length, rest, n=17):
    return (length + rest) * np.arange(n, dtype=float), length


@pytest.mark.parametrize(
    "design",
    [pairs(2), pairs(4), pairs(3, [0, 1] * 16), blocks(20, 10), blocks(100, 30, n=3)],
    ids=["2 s", "4 s", "instants", "blocks", "long blocks"],
)
def test_by_default_a_pattern_is_its_own_events_response(estimate, design):
    np.testing.assert_allclose(*estimate(design), atol=1e-3)


@pytest.mark.parametrize("method", ["volume", "average", "lss"])
def test_a_method_that_was_asked_for_is_kept_and_says_that_it_mixes(estimate, caplog, method):
    found, truth = estimate(pairs(3), method=method)
    assert np.corrcoef(found[::2].ravel(), truth[1::2].ravel())[0, 1] > 0.15
    assert f"By {method}, a pattern holds about" in caplog.text


def test_where_lsa_is_too_noisy_the_user_must_choose(estimate, caplog):
    with pytest.raises(InputError, match=r"run-1_events.tsv: .* overlap .* Choose a method"):
        estimate(pairs(0.5, 0.4))
    np.testing.assert_allclose(*estimate(pairs(0.5, 0.4), method="lsa"), atol=1e-2)
    assert "lsa multiplies an estimate's variance" in caplog.text


@pytest.mark.parametrize("method", [None, "lsa"])
def test_events_at_one_time_are_refused_and_one_is_named(estimate, method):
    with pytest.raises(InputError, match=r"cannot tell the 4 events .* 41 s into the run"):
        estimate(([10, 40, 40, 70], 2), method=method)


@pytest.mark.parametrize(
    "design", [blocks(14, 0), blocks(14, 1), blocks(4, 0, n=60)], ids=["tiled", "gaps", "dense"]
)
def test_without_rest_an_event_is_measured_against_its_runs_mean_and_trend(
    estimate, caplog, design
):
    found, truth = estimate(design, tail=2, trend=0.01)
    np.testing.assert_allclose(found, detrend(truth, axis=0), atol=0.05)
    assert "leave no rest" in caplog.text


@pytest.mark.parametrize("method", [None, "lss"])
def test_without_rest_noise_gives_no_run_an_offset(estimate, method):
    found, truth = estimate(blocks(14, 0), tail=0, noise=1, method=method)
    assert np.corrcoef(found.ravel(), detrend(truth, axis=0).ravel())[0, 1] > 0.85


def test_all_runs_are_measured_alike_if_one_has_no_rest(estimate):
    found, _ = estimate(blocks(20, 10), blocks(14, 0), tail=0)
    np.testing.assert_allclose(found.reshape(2, 17, -1).mean(axis=1), 0, atol=1e-4)


def test_a_few_blocks_without_rest_are_refused(estimate):
    with pytest.raises(InputError, match=r"3 events leave no rest .* --baseline"):
        estimate(blocks(60, 0, n=3), tail=0)


def test_a_lag_asks_for_an_average_only_of_events_that_lie_apart(estimate, caplog):
    averaged, _ = estimate(blocks(20, 20), lag=4, method="average")
    np.testing.assert_array_equal(estimate(blocks(20, 20), lag=4)[0], averaged)
    with pytest.raises(InputError, match=r"holds about \d+% of a neighbouring.* Leave out the lag"):
        estimate(pairs(3), lag=4)
    np.testing.assert_allclose(*estimate(pairs(4), lag=4, method="lsa"), atol=1e-3)
    assert "The lag is not used" in caplog.text


@pytest.mark.parametrize("method", [None, "lss"])
def test_rows_of_rest_cost_haxbys_decoding_nothing(haxby, method):
    def accuracy():
        patterns, labels = patterns_of(haxby, haxby / "mask.nii.gz", method=method)
        shown = (labels["trial_type"] != "rest").to_numpy()
        given = patterns[shown], labels[shown], "trial_type", "run"
        return measure_geometry(*given, measures="decoding", rounds=1)["value"].item()

    without = accuracy()
    for path in haxby.rglob("*events.tsv"):
        events = pd.read_csv(path, sep="\t")
        starts = np.append(0, events["onset"] + events["duration"])
        rest = {"onset": starts, "duration": np.append(events["onset"], 302.5) - starts}
        write_tsv(path, pd.concat([events, pd.DataFrame(rest).assign(trial_type="rest")]))
    assert accuracy() > without - 0.05 > 0.35


def test_rows_that_are_piled_on_one_onset_are_refused(estimate):
    with pytest.raises(InputError, match="9 rows have the onset 0, and no model"):
        estimate(([0] * 9 + [20, 40], 1), method="lss")
