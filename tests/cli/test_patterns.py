"""From BIDS to patterns, with the faults of real datasets."""

import gzip
import shutil
from pathlib import Path

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from nibabel.affines import from_matvec
from nilearn.glm.first_level import FirstLevelModel, compute_regressor
from nilearn.maskers import NiftiMasker

from taskgeom.imaging.events import Clock, Confounds
from taskgeom.imaging.glm import Drift, estimator, model_run
from taskgeom.imaging.patterns import Request, extract_patterns
from tests.imaging.datasets import (
    AFFINE,
    SHAPE,
    write_haxby,
    write_image,
    write_json,
    write_participant,
    write_tsv,
)

STEM = "data/sub-01/func/sub-01_task-game_run-01"
BOLD, EVENTS = Path(f"{STEM}_bold.nii.gz"), Path(f"{STEM}_events.tsv")
SIDECAR = Path("data/task-game_bold.json")
FMRIPREP = Path("data/derivatives/fmriprep/sub-01/func")


@pytest.fixture
def patterns(taskgeom):
    """Run the command on a small dataset. Returns patterns, labels and stderr, or the error."""
    write_participant(Path("data"), "01", np.random.default_rng(0))
    write_image(Path("mask.nii"), np.ones(SHAPE))

    def run(*options, status=0, mask="mask.nii"):
        _, messages = taskgeom(
            "patterns", "data", "--mask", mask, "--out", "out", *options, status=status
        )
        if status:
            assert messages.count("\n") <= 3
            return messages
        return np.load("out/patterns.npy"), pd.read_csv("out/labels.tsv", sep="\t"), messages

    return run


def values(path):
    return nib.load(path).get_fdata()


def events():
    return pd.read_csv(EVENTS, sep="\t")


def preprocess(version="space-T1w_desc-preproc", **sidecar):
    """Copy the raw runs to where fMRIPrep puts its own, and number them as it does."""
    FMRIPREP.mkdir(parents=True, exist_ok=True)
    for run in (1, 2):
        stem = FMRIPREP / f"sub-01_task-game_run-{run}_{version}_bold"
        shutil.copy(str(BOLD).replace("run-01", f"run-0{run}"), f"{stem}.nii.gz")
        write_json(Path(f"{stem}.json"), RepetitionTime=2.0, **sidecar)


def test_rows_are_in_order_of_run_and_onset_and_runs_may_differ_in_length(patterns):
    clean, *_ = patterns()
    write_tsv(EVENTS, events()[::-1])
    for path in BOLD.parent.glob("*run-02*"):
        path.rename(str(path).replace("run-02", "run-10"))
    for path in BOLD.parent.glob("*run-01*"):
        path.rename(str(path).replace("run-01", "run-2"))
    found, labels, messages = patterns()
    np.testing.assert_array_equal(found, clean)
    assert list(labels) == ["a", "b", "onset", "duration", "run"]  # and no trial_type
    assert labels["run"].tolist() == [2] * 12 + [10] * 12
    assert labels.groupby("run")["onset"].is_monotonic_increasing.all()
    assert "24 SIMULATED events of 2 runs × 24 voxels" in messages


@pytest.mark.parametrize(("method", "volumes"), [("volume", [8]), ("average", [9, 10])])
def test_an_event_takes_the_volumes_of_its_method(patterns, method, volumes):
    # The first event lasts from 10 to 14 s. With the lag that is 16.1 to 20.1 s, at a TR of 2 s.
    masker = NiftiMasker("mask.nii", detrend=True, standardize="zscore_sample")
    expected = masker.fit().transform(BOLD)[volumes].mean(axis=0)
    np.testing.assert_allclose(patterns("--method", method)[0][0], expected, atol=1e-4)


@pytest.mark.filterwarnings("ignore:.*Generation of a mask")
@pytest.mark.parametrize("method", ["lsa", "lss"])
@pytest.mark.slow
def test_the_glm_estimates_are_nilearns_on_real_bold(taskgeom, real_data, method):
    root = write_haxby(real_data / "haxby", Path("haxby"), runs=1)
    taskgeom("patterns", root, "--mask", root / "mask.nii.gz", "--method", method, "--out", ".")
    table = pd.read_csv("labels.tsv", sep="\t")[["onset", "duration", "trial_type"]]
    masker = NiftiMasker(root / "mask.nii.gz").fit()
    options = {"hrf_model": "spm", "noise_model": "ols", "high_pass": 1 / 128, "mask_img": masker}
    for row in (0, 5):
        name = table["trial_type"][row]
        others = table["trial_type"].where(table["trial_type"] == name, "other")
        modelled = table if method == "lsa" else table.assign(trial_type=others)
        model = FirstLevelModel(2.5, **options).fit(next(root.rglob("*bold.nii.gz")), modelled)
        expected = masker.transform(model.compute_contrast(name, output_type="effect_size"))
        np.testing.assert_allclose(np.load("patterns.npy")[row], expected.ravel(), atol=1e-3)


def test_lsa_refuses_events_that_it_cannot_tell_apart(patterns):
    write_tsv(EVENTS, pd.concat([events(), events()[:1]]))
    assert "events.tsv: lsa cannot tell the 13 events" in patterns("--method", "lsa", status=2)
    assert len(patterns("--method", "lss")[0]) == 25


@pytest.mark.parametrize(
    ("header", "sidecar", "warning"),
    [
        ((1.0, "sec"), True, "TR is 1 s and the sidecar's 2 s. The sidecar wins"),
        ((2000, "msec"), True, None),
        ((2000, "msec"), False, "the TR is the header's: 2 s"),
    ],
)
def test_the_tr_is_the_sidecars_or_else_the_headers_in_its_unit(patterns, header, sidecar, warning):
    clean, *_ = patterns()
    write_image(BOLD, values(BOLD), AFFINE, *header)
    if not sidecar:
        SIDECAR.unlink()
    found, _, messages = patterns()
    np.testing.assert_array_equal(found, clean)
    assert warning in messages if warning else "TR" not in messages


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"RepetitionTime": 2000}', "gives a TR of 2000 s"),
        ('{"RepetitionTime": 2,}', "is not valid JSON"),
        ('{"VolumeTiming": [0, 2, 5]}', "has VolumeTiming"),
    ],
)
def test_a_bad_sidecar_is_named(patterns, text, message):
    SIDECAR.write_text(text)
    assert f"{SIDECAR} {message}" in patterns(status=2)


@pytest.mark.parametrize("method", ["volume", "average", "lss"])
def test_start_time_shifts_the_volumes(patterns, method):
    preprocess(StartTime=0.95)
    shifted = patterns("--space", "T1w", "--method", method)[0]
    assert not np.allclose(patterns("--method", method)[0], shifted, atol=0.01)
    for path in BOLD.parent.glob("*events.tsv"):
        write_tsv(path, pd.read_csv(path, sep="\t").eval("onset = onset - 0.95"))
    np.testing.assert_allclose(patterns("--method", method)[0], shifted, atol=0.03)


def test_an_old_fmriprep_that_does_not_say_when_it_starts_is_refused_a_model(patterns):
    write_json(SIDECAR, RepetitionTime=2.0, SliceTiming=[0, 1])
    preprocess(StartTime=1.0)
    told, _, silence = patterns("--space", "T1w", "--method", "lss")
    preprocess(SliceTimingCorrected=False)
    silence += patterns("--space", "T1w")[2] + patterns()[2]
    preprocess()
    assert "set the start time to 1 s" in patterns("--space", "T1w", status=2)
    silence += patterns("--space", "T1w", "--method", "average")[2]
    given, _, messages = patterns("--space", "T1w", "--method", "lss", "--start-time", "1")
    np.testing.assert_array_equal(given, told)
    assert "StartTime" not in silence + messages


def test_cohorts_are_versions_and_a_label_may_have_a_plus(patterns):
    clean, *_ = patterns()
    for cohort in (1, 2):
        preprocess(f"space-MNIInfant_cohort-{cohort}_desc-preproc")
    assert "cohort-1_desc-preproc, space" in patterns("--space", "MNIInfant", status=2)
    np.testing.assert_array_equal(
        patterns("--space", "MNIInfant", "--select", "cohort=2")[0], clean
    )
    write_participant(Path("data"), "a+b", np.random.default_rng(0))
    np.testing.assert_array_equal(patterns("--subject", "a+b")[0], clean)


@pytest.mark.parametrize("method", ["average", "lsa"])
def test_confounds_and_unsteady_volumes_leave_no_trace_and_move_no_onset(patterns, method):
    preprocess()
    rng, artefacts = np.random.default_rng(1), {}
    for path in sorted(FMRIPREP.glob("*.nii.gz")):
        motion = rng.standard_normal(values(path).shape[3])
        motion[2:] -= motion[2:].mean()
        table = {"trans_x": motion, "trans_x_derivative1": np.diff(motion, prepend=np.nan)}
        table |= {f"non_steady_state_outlier0{n}": np.eye(len(motion))[n] for n in (0, 1)}
        write_tsv(str(path).split("space")[0] + "desc-confounds_timeseries.tsv", table)
        artefacts[path] = 5 * motion + np.pad([500, 200], (0, len(motion) - 2))
    options = ("--space", "T1w", "--method", method)
    clean, labels, _ = patterns(*options)
    for path, artefact in artefacts.items():
        write_image(path, values(path) + artefact)
    np.testing.assert_allclose(patterns(*options)[0], clean, atol=1e-3, equal_nan=False)
    assert not np.allclose(patterns(*options, "--confounds", "none")[0], clean, atol=0.5)
    raw, raw_labels, _ = patterns("--method", method)
    assert np.corrcoef(raw.ravel(), clean.ravel())[0, 1] > 0.9
    pd.testing.assert_frame_equal(labels, raw_labels)
    assert "nearest is trans_x" in patterns(*options, "--confounds", "transx", status=2)


def test_a_missing_first_derivative_reaches_no_pattern_and_a_trimmed_image_is_refused(patterns):
    preprocess()
    motion = np.random.default_rng(0).standard_normal(83)
    path = FMRIPREP / "sub-01_task-game_run-1_desc-confounds_regressors.tsv"
    write_tsv(path, {"rot_z": motion, "rot_z_derivative1": np.diff(motion, prepend=np.nan)})
    assert np.isfinite(patterns("--derivatives")[0]).all()
    write_tsv(path, {"rot_z": motion[4:]})
    assert "has 79 rows" in patterns("--derivatives", status=2)


def test_of_several_versions_one_is_read_or_all_are_listed(patterns):
    clean, _, _ = patterns()
    for version in ("space-MNI_res-1_desc-preproc", "space-MNI_res-2_desc-preproc"):
        preprocess(version)
    preprocess("space-T1w_desc-preproc")
    for path in FMRIPREP.glob("*res-1*.nii.gz"):
        write_image(path, 2 * values(path)[::-1])
    listed = "2 versions of its BOLD: space-MNI_res-1_desc-preproc, space-MNI_res-2_desc-preproc"
    assert listed in patterns("--space", "MNI", status=2)
    flipped = clean.reshape(-1, *SHAPE)[:, ::-1].reshape(clean.shape)
    np.testing.assert_allclose(
        patterns("--space", "MNI", "--select", "res=1")[0], flipped, atol=1e-5
    )
    np.testing.assert_array_equal(patterns("--space", "T1w")[0], clean)
    assert "It has MNI, T1w" in patterns("--space", "mni", status=2)


def test_events_outside_the_scan_or_without_an_onset_are_dropped_and_counted(patterns):
    clean, labels, _ = patterns("--method", "average")
    with open(EVENTS, "a") as file:
        file.write("0\t0\tn/a\t4\n0\t0\t\t4\n0\t0\t170\t4\n0\t0\t163\t0\n")
    found, kept, messages = patterns("--method", "average")
    np.testing.assert_array_equal(found, clean)
    pd.testing.assert_frame_equal(kept, labels)
    assert "dropped 2 events without an onset" in messages
    assert "dropped 2 events that peak after the last volume" in messages


def test_a_tr_that_leaves_many_events_of_every_run_outside_the_scan_is_refused(patterns):
    write_json(SIDECAR, RepetitionTime=1.0)
    assert "run-01_events.tsv start after the scan's 83 volumes of 1 s" in patterns(status=2)
    write_json(SIDECAR, RepetitionTime=2.0)
    write_image(BOLD, values(BOLD)[..., :40])  # one run that was stopped early
    assert len(patterns()[0]) == 18


def test_an_event_without_a_duration_gets_the_median(patterns):
    clean, *_ = patterns("--method", "lsa")
    write_tsv(EVENTS, events().assign(duration=[np.nan] + [4] * 11))
    found, labels, messages = patterns("--method", "lsa")
    np.testing.assert_array_equal(found, clean)
    assert labels["duration"].isna().sum() == 1
    assert "1 events without a duration" in messages


def test_a_run_may_have_no_outlier_and_a_scrubbed_volume_is_no_pattern(patterns):
    preprocess()
    table = str(FMRIPREP / "sub-01_task-game_run-{}_desc-confounds_timeseries.tsv")
    write_tsv(table.format(1), {"csf": 1, "motion_outlier00": np.eye(83)[8]})
    write_tsv(table.format(2), {"csf": np.ones(86), "rot_x": 0})
    options = ("--derivatives", "--method", "volume", "--confounds", "motion_outlier*")
    _, labels, messages = patterns(*options)
    assert (len(labels), labels["onset"][0]) == (23, 22)
    assert "dropped 1 events" in messages


def test_runs_can_be_chosen_and_a_stray_copy_of_the_events_is_not_guessed_at(patterns):
    write_participant(Path("data"), "01", np.random.default_rng(0), runs=3)
    assert set(patterns("--select", "run=1,3")[1]["run"]) == {1, 3}
    assert "no BOLD with run-4" in patterns("--select", "run=1", "run=4", status=2)
    shutil.copy(EVENTS, f"{STEM}_old_events.tsv")
    assert "_old_events.tsv both fit" in patterns(status=2)


def test_a_mask_on_another_grid_is_resampled_in_world_coordinates(patterns):
    clean, *_ = patterns()
    fine = np.zeros((12, 9, 6))
    fine[:3] = 1  # x runs backwards, so this is the BOLD's last slab
    write_image(Path("fine.nii"), fine, from_matvec(np.diag([-1.0, 1, 1]), [10, -1, -1]))
    np.testing.assert_array_equal(patterns(mask="fine.nii")[0], clean[:, 18:])


def test_a_region_is_found_by_name_in_an_atlas_with_a_scale_factor(patterns):
    clean, *_ = patterns()
    atlas = np.full(SHAPE, 300.0)
    atlas[0], atlas[1] = 0, 7
    nib.Nifti1Image(atlas, AFFINE, dtype=np.int16).to_filename("my_dseg.nii.gz")
    assert 0 < abs(values("my_dseg.nii.gz")[1] - 7).max() < 0.01
    write_tsv("my_dseg.tsv", {"index": [7, 300], "name": ["Left pole", "rest"]})
    for region in (7, "Left pole"):
        found = patterns("--regions", region, mask="my_dseg.nii.gz")[0]
        np.testing.assert_array_equal(found, clean[:, 6:12])
    assert "Choose among Left pole, rest" in patterns(
        "--regions", "pole", mask="my_dseg.nii.gz", status=2
    )
    assert "is not binary" in patterns(mask="my_dseg.nii.gz", status=2)


def test_a_region_of_aal_is_read_in_mni_space(taskgeom, patterns):
    for path in BOLD.parent.glob("*.nii.gz"):
        write_image(path, values(path), from_matvec(3 * np.eye(3), [-32, -24, -16]))
    command = ("patterns", "data", "--out", "out", "--atlas", "AAL3", "--regions")
    for space, cause in (("aligned", "nor the grid"), ("scanner", "scanner's space"), ("mni", "")):
        image = nib.Nifti1Image(values(BOLD), nib.load(BOLD).affine, nib.load(BOLD).header)
        image.set_sform(image.affine, space)
        image.to_filename(BOLD)
        assert cause in taskgeom(*command, "Hippocampus_L", status=2 if cause else 0)[1]
    assert 12 < np.load("out/patterns.npy").shape[1] == values("out/voxels.nii.gz").sum()
    assert "Hippocampus_R has no voxel" in taskgeom(*command, "Hippocampus_R", status=2)[1]
    preprocess()
    assert "own space" in taskgeom(*command, "Hippocampus_L", "--space", "T1w", status=2)[1]


@pytest.mark.parametrize("origin", [[500, 0, 0], [1.5, 1.5, 1.5]])
def test_an_roi_outside_the_image_or_between_its_voxels_is_named(patterns, origin):
    write_image(Path("lost.nii"), np.ones((1, 1, 1)), from_matvec(np.eye(3), origin))
    assert "The ROI lost.nii has no voxel" in patterns(mask="lost.nii", status=2)


def test_missing_and_constant_voxels_are_dropped_from_all_runs_and_counted(patterns):
    clean, *_ = patterns()
    bold = values(BOLD)
    bold[0, 0, 0, 40], bold[0, 0, 1] = np.nan, 5
    write_image(BOLD, bold)
    found, _, messages = patterns()
    np.testing.assert_array_equal(found, clean[:, 2:])
    assert "dropped 2 constant or missing voxels" in messages
    assert values("out/voxels.nii.gz").ravel().tolist() == [0, 0] + [1] * 22


def test_a_cut_image_and_a_dangling_link_are_named_and_nothing_is_written(patterns):
    BOLD.write_bytes(BOLD.read_bytes()[:-500])
    assert f"{BOLD} cannot be read as NIfTI" in patterns(status=2)
    BOLD.unlink()
    BOLD.symlink_to("../../.git/annex/objects/absent")
    assert f"datalad get {BOLD}" in patterns(status=2)
    assert not Path("out").exists()


def test_many_rois_unpack_an_image_once(patterns, monkeypatch):
    unpacked, read = [], gzip._GzipReader.read

    def counting(self, size=-1):
        unpacked.append(len(data := read(self, size)))
        return data

    for path in BOLD.parent.glob("*.nii.gz"):
        write_image(path, np.tile(values(path), (8, 8, 4, 1)))
    size = sum(4 * values(path).size for path in BOLD.parent.glob("*.nii.gz"))
    masks = {str(n): {"mask": "mask.nii", "bilateral": True} for n in range(8)}
    monkeypatch.setattr(gzip._GzipReader, "read", counting)
    monkeypatch.setattr("taskgeom.imaging.images.CHUNK", 50_000)
    assert len(extract_patterns(Path("data"), None, masks, Request()).patterns) == 8
    assert size <= sum(unpacked) < 1.2 * size


def test_sessions_tasks_and_participants_are_told_apart(patterns):
    clean, *_ = patterns()
    write_participant(Path("data"), "02", np.random.default_rng(1), runs=3)
    for path in list(BOLD.parent.iterdir()):
        session = "ses-a" if "run-01" in path.name else "ses-b"
        name = f"sub-01_{session}_task-game_run-1_{path.name.rpartition('_')[2]}"
        (folder := Path("data/sub-01", session, "func")).mkdir(parents=True, exist_ok=True)
        path.rename(folder / name)
    write_image(folder / "sub-01_ses-b_task-rest_bold.nii", np.ones((*SHAPE, 9)))
    (folder / "._sub-01_ses-b_task-game_run-1_bold.nii.gz").write_text("macOS")
    assert "Choose a subject from 01, 02" in patterns(status=2)
    assert "2 tasks: task-game, task-rest" in patterns("--subject", 1, status=2)
    found, labels, _ = patterns("--subject", "sub-01", "--task", "game")
    np.testing.assert_array_equal(found, clean)
    assert labels["run"].unique().tolist() == ["ses-a", "ses-b"]
    assert len(patterns("--subject", "02")[0]) == 36
    assert "has no events.tsv" in patterns("--subject", 1, "--task", "rest", status=2)


def test_a_negative_duration_counts_as_missing(patterns):
    clean, *_ = patterns("--method", "lsa")
    write_tsv(EVENTS, events().assign(duration=[-0.004] + [4] * 11))
    found, _, messages = patterns("--method", "lsa")
    np.testing.assert_array_equal(found, clean)
    assert "line 2: a negative duration" in messages


def test_a_heading_in_another_case_is_the_same_column(patterns):
    _, clean, _ = patterns()
    second = Path(str(EVENTS).replace("run-01", "run-02"))
    second.write_text(second.read_text().replace("a\t", "A\t", 1))
    pd.testing.assert_frame_equal(patterns()[1], clean)


def test_a_confound_without_values_is_named(patterns):
    preprocess()
    table = {"csf": np.nan, "rot_x": np.arange(83) ** 2}
    write_tsv(FMRIPREP / "sub-01_task-game_run-1_desc-confounds_timeseries.tsv", table)
    assert "has no values of csf" in patterns("--derivatives")[2]


def test_phase_images_are_passed_over_and_combined_echoes_find_their_events(patterns):
    clean, *_ = patterns()
    preprocess()
    for path in [*BOLD.parent.glob("*.nii.gz")]:
        write_image(Path(str(path).replace("_bold", "_part-phase_bold")), -values(path))
        path.rename(str(path).replace("_bold", "_part-mag_bold"))
    np.testing.assert_array_equal(patterns()[0], clean)
    for path in [*BOLD.parent.glob("*events.tsv")]:
        shutil.copy(path, str(path).replace("_events", "_echo-1_events"))
        path.rename(str(path).replace("_events", "_echo-2_events"))
    np.testing.assert_array_equal(patterns("--derivatives")[0], clean)


def test_an_atlas_inherits_its_names_from_the_top_of_its_dataset(patterns):
    clean, *_ = patterns()
    image = FMRIPREP / "sub-01_task-game_desc-aseg_dseg.nii.gz"
    write_image(image, np.indices(SHAPE)[0])
    write_tsv(FMRIPREP.parents[1] / "desc-aseg_dseg.tsv", {"index": [1], "name": ["pole"]})
    write_tsv(FMRIPREP.parents[1] / "desc-aparcaseg_dseg.tsv", {"index": [2], "name": ["pole"]})
    np.testing.assert_array_equal(patterns("--regions", "pole", mask=image)[0], clean[:, 6:12])


def test_an_empty_region_and_a_childrens_template_are_refused(taskgeom, patterns):
    command = ("patterns", "data", "--out", "out", "--atlas", "AAL3", "--regions", "Caudate")
    assert "no voxel of Thalamus_L" in taskgeom(*command, "Thalamus", status=2)[1]
    preprocess("space-MNIInfant")
    assert "children's template" in taskgeom(*command, "--derivatives", status=2)[1]


@pytest.mark.parametrize("method", ["lsa", "lss"])
def test_rows_of_rest_are_pointed_out_and_can_be_the_baseline(patterns, method):
    clean, *_ = patterns("--method", method)
    starts, ends = np.append(0, events()["onset"] + 4), np.append(events()["onset"], 160)
    rest = pd.DataFrame({"onset": starts, "duration": ends - starts, "a": "rest"})
    write_tsv(EVENTS, pd.concat([events(), rest]))
    assert "leave no rest" in patterns("--method", method)[2]
    found, _, messages = patterns("--method", method, "--baseline", "a=rest")
    np.testing.assert_array_equal(found, clean)
    assert "baseline" not in messages
    assert "The nearest is rest" in patterns("--baseline", "a=rset", status=2)


@pytest.mark.parametrize("method", ["lsa", "lss"])
def test_an_event_that_peaks_after_the_scan_is_not_taken_for_its_neighbour(method):
    clock, table = Clock(0, 1, 100), pd.DataFrame({"onset": [20, 50, 92, 96], "duration": 2})
    bold = compute_regressor(table.assign(height=1).to_numpy().T, "spm", clock.times)[0]
    confounds = Confounds(np.ones(100, bool), np.empty((100, 0)), np.zeros(100, bool))
    weights = estimator(
        model_run(table, np.arange(4) < 3, clock, confounds), method, Drift.COSINES
    ).weights
    np.testing.assert_allclose(weights @ bold, np.ones((3, 1)), atol=1e-6)


def test_a_stray_bit_in_the_headers_units_changes_nothing(patterns):
    clean, *_ = patterns()
    image = nib.Nifti1Image(values(BOLD), nib.load(BOLD).affine, nib.load(BOLD).header)
    image.header["xyzt_units"] = 128 + 10
    image.to_filename(BOLD)
    np.testing.assert_array_equal(patterns()[0], clean)
