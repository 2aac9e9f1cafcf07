import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

from taskgeom.errors import InputError
from taskgeom.imaging.extraction import extract_rois
from taskgeom.imaging.series import RoiSeries
from taskgeom.pfc.bold.scans import event_volumes

AFFINE = np.diag([3.0, 3.0, 3.0, 1.0])


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    return [rng.normal(100, 5, (4, 4, 4, n)) + np.arange(n) for n in (20, 31)]


def save(folder, data):
    paths = [folder / f"run-{number}.nii.gz" for number in range(len(data))]
    for path, run in zip(paths, data, strict=True):
        nib.Nifti1Image(run, AFFINE).to_filename(path)
    return paths


def slab(x):
    """A mask at 1 mm with its x axis flipped, around the world's plane at x mm."""
    affine = np.diag([-1.0, 1.0, 1.0, 1.0])
    affine[:3, 3] = x + 1, -1, -1
    return nib.Nifti1Image(np.ones((3, 13, 13), np.uint8), affine)


def test_masks_apply_in_world_coordinates_and_sessions_are_cleaned_apart(tmp_path, data):
    extract_rois(save(tmp_path, data), {"b_R": slab(9), "a_L": slab(3)}).save(tmp_path / "s.npz")
    series = RoiSeries.load(tmp_path / "s.npz")
    assert (list(series.rois), series.lengths) == (["b_R", "a_L"], [20, 31])
    for name, x in (("b_R", 3), ("a_L", 1)):
        runs = [
            stats.zscore(signal.detrend(run[x].reshape(16, -1)), axis=1, ddof=1) for run in data
        ]
        np.testing.assert_allclose(series.rois[name], np.hstack(runs).T, atol=1e-4)


def test_constant_and_missing_voxels_are_dropped_and_counted(tmp_path, data, caplog):
    clean = extract_rois(save(tmp_path, data), {"roi": slab(3)}).rois["roi"]
    data[0][1, 0, 0], data[1][1, 0, 1, 5] = 7, np.nan
    series = extract_rois(save(tmp_path, data), {"roi": slab(3)})
    np.testing.assert_allclose(series.rois["roi"], clean[:, 2:], atol=1e-5)
    assert "roi: dropped 2" in caplog.text


def test_faults_name_the_roi_or_the_file(tmp_path, data):
    paths = save(tmp_path, data)
    with pytest.raises(InputError, match="ROI far has no voxel"):
        extract_rois(paths, {"roi": slab(3), "far": slab(60)})
    paths[1].write_bytes(paths[1].read_bytes()[:2000])
    with pytest.raises(InputError, match=r"run-1\.nii\.gz cannot be read"):
        extract_rois(paths, {"roi": slab(3)})
    with pytest.raises(InputError, match=r"run-1\.nii\.gz has another grid"):
        extract_rois(save(tmp_path, [data[0], data[1][:3]]), {"roi": slab(3)})
    with pytest.raises(InputError, match="4-D"):
        extract_rois(save(tmp_path, [data[0][..., 0]]), {"roi": slab(3)})
    with pytest.raises(InputError, match="roi has no signal"):
        extract_rois(save(tmp_path, [0 * data[0]]), {"roi": slab(3)})


def test_a_worked_example_of_event_volumes():
    start = np.array([5.0, 20.0, 5.0])
    delays = {"fix1": 0, "s1": 2, "fix2": 3, "s2": 6, "fix3": 7, "s3": 10}
    onsets = {f"onset_{event}": start + delay for event, delay in delays.items()}
    trials = pd.DataFrame({"subject": "02", "session": [1, 1, 2], **onsets})
    # 5 s gives ceil(11.1 / 2.78) = volume 4, which is row 3. The first session ends at row 11.
    assert event_volumes(trials, [12, 30], tr=2.78, lag=6.1).to_numpy().tolist() == [
        [3, 4, 5, 6, 6, 7, 9, 10],
        [9, 10, 10, 11, 11, 11, -1, -1],
        [15, 16, 17, 18, 18, 19, -1, -1],
    ]
