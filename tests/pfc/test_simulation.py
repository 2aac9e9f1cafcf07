"""Simulated BOLD has the stated noise, and the analyses recover what is planted in it."""

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from scipy.signal import detrend

from taskgeom.errors import InputError
from taskgeom.imaging.extraction import extract_rois
from taskgeom.imaging.series import RoiSeries
from taskgeom.pfc.behaviour.simulated import simulate_participant
from taskgeom.pfc.bold.measures import ANALYSES, analyse
from taskgeom.pfc.bold.scans import Scan
from taskgeom.pfc.bold.simulated import haemodynamic_design, scanner_noise, simulate_bold
from taskgeom.pfc.bold.statistics import per_participant
from taskgeom.pfc.task import EVENTS

GEOMETRIES = ("none", "compressed", "factorised", "nonlinear")


@pytest.fixture(scope="module")
def recovered(tmp_path_factory):
    """Each geometry's measures, through NIfTI files. The first two masks overlap."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("bold")
    trials = simulate_participant(rng).assign(subject="01", behaviour="simulated")
    masks = {
        f"{name}_L": nib.Nifti1Image(
            np.ones((32, 40, 40), np.uint8), nib.affines.from_matvec(np.eye(3), [x, 0, 0])
        )
        for name, x in zip(GEOMETRIES, (-56, -40, 0, 40), strict=True)
    }
    images = simulate_bold(trials, masks, {name: name for name in GEOMETRIES}, 6, 8.0, 2.78, rng)
    for run, image in enumerate(images):
        assert image.header.get_sform(coded=True)[1] == 4  # MNI
        image.to_filename(folder / f"{run}.nii.gz")
    scan = Scan(extract_rois(sorted(folder.iterdir()), masks), trials, 2.78, 6.1)
    table = pd.concat(analyse(name, scan, 2, 1.0, rng, EVENTS) for name in ANALYSES)
    assert set(table["bold"]) == {"simulated"}
    table["target"] = table["target"].mask(table["chance"] == 1 / 3, "three goals")
    return per_participant(table).set_index(["roi", "event", "target"]).sort_index()


def above_chance(recovered, roi, event="mean"):
    rows = recovered.loc[roi, event]
    return rows["value"] - rows["chance"]


def test_nothing_is_found_where_nothing_is_planted(recovered):
    assert above_chance(recovered, "none").abs().max() < 0.08


def test_a_compressed_code_holds_the_goal_alone(recovered):
    found = above_chance(recovered, "compressed")
    assert found[["goal", "ccgp", "parallelism"]].min() > 0.25
    assert abs(found["uncertainty"]) < 0.08


def test_a_factorised_code_generalises_and_fails_the_nonlinear_dichotomies(recovered):
    found = above_chance(recovered, "factorised")
    assert found[["goal", "uncertainty", "linear", "ccgp", "parallelism"]].min() > 0.25
    assert found["linear - nonlinear"] > 0.15
    assert abs(found["ccgp - within"]) < 0.05
    assert abs(found["uncertainty_nonspecific"]) < 0.08


def test_a_nonlinear_code_shatters_and_does_not_generalise(recovered):
    found = above_chance(recovered, "nonlinear")
    assert found[["goal", "uncertainty", "linear", "nonlinear", "within"]].min() > 0.25
    assert found[["ccgp", "parallelism"]].abs().max() < 0.15


def test_the_goal_shows_during_its_own_trial(recovered):
    goal = {
        e: above_chance(recovered, "compressed", e)["three goals"] for e in ("Fix1", "S2", "S1'")
    }
    assert goal["S2"] > 0.3 + max(goal["Fix1"], goal["S1'"])


def test_an_added_roi_does_not_erase_the_code_that_it_covers():
    trials = simulate_participant(np.random.default_rng(0)).query("session == 1")
    masks = dict.fromkeys(["a_L", "b_L"], nib.Nifti1Image(np.ones((20,) * 3, "u1"), np.eye(4)))

    def spread(geometries):
        (image,) = simulate_bold(trials, masks, geometries, 20, 8.0, 2.78, np.random.default_rng(0))
        return image.get_fdata().std(axis=3).max()

    assert spread({"a": "compressed"}) > 2 * spread({})
    with pytest.raises(InputError, match="a_L lies wholly in other ROIs"):
        spread({"a": "compressed", "b": "none"})


def test_a_single_session_is_refused_by_name():
    series = RoiSeries({"V1_L": np.zeros((300, 5), np.float32)}, [300], simulated=True)
    with pytest.raises(InputError, match="sub-07 has one session"):
        analyse(
            "decoding", Scan(series, pd.DataFrame({"subject": ["07"]}), 2.78, 6.1), 1, 1.0, None
        )


def test_noise_drifts_and_correlates_in_time_and_space():
    noise = scanner_noise(2000, np.ones((8, 8, 8), bool), 3.0, np.random.default_rng(0))
    assert (noise[-100:].mean(axis=0) - noise[:100].mean(axis=0)).std() > 2
    fast = detrend(noise, axis=0, bp=[500, 1000, 1500])
    assert fast.std() == pytest.approx(1, abs=0.03)
    assert np.mean(fast[1:] * fast[:-1]) == pytest.approx(0.3, abs=0.03)
    cube = fast.reshape(-1, 8, 8, 8)
    # Half the variance is smooth, and a Gaussian of FWHM f leaves r = 2^(-2 (d / f)^2).
    assert np.mean(cube[:, 1:] * cube[:, :-1]) == pytest.approx(0.5 * 2**-0.5, abs=0.03)
    assert abs(np.mean(cube[:, 0] * cube[:, 7])) < 0.02


def test_the_response_peaks_seconds_after_the_trial():
    trial = pd.DataFrame({"goal": [7], "uncertainty": "low", "onset_s1": 10.0, "onset_s3": 10.0})
    response = haemodynamic_design(trial, tr=0.5).sum(axis=1)
    assert not response[:20].any()
    assert 0.5 * response.argmax() - 11 == pytest.approx(5, abs=1)
