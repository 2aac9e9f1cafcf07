import numpy as np
import pytest
from scipy.stats import zscore

from taskgeom.errors import InputError
from taskgeom.imaging.rois import default_rois
from taskgeom.imaging.series import RoiSeries
from taskgeom.io.matlab import read_pattern
from taskgeom.pfc.bold.published import read_series
from taskgeom.pfc.sources import find_root, published_bold
from tests.pfc.standins import MARKS, roi_file, save, subj, write_standins

LENGTHS = [30, 41, 35]


@pytest.fixture
def series():
    rng = np.random.default_rng(0)

    def bold(voxels):
        return np.vstack([zscore(rng.normal(size=(n, voxels))) for n in LENGTHS]).astype("f4")

    # A square matrix would hide a swap of its axes from every check but the values.
    return RoiSeries({"vlPFC_L": bold(106), "vlPFC_R": bold(1), "OFC_LR": bold(9)}, LENGTHS, True)


@pytest.fixture(params=["5", "7", "7.3"])
def version(request):
    return request.param


@pytest.fixture
def root(tmp_path, series, version):
    write_standins(tmp_path, {"07": series}, [version])
    return tmp_path


def read(root, subject="07", sessions=3):
    return read_series(root, subject, ["vlPFC", "OFC"], sessions)


def test_each_mat_version_gives_back_the_series(root, series):
    ours = read(root)
    assert (list(ours.rois), ours.lengths, ours.simulated) == (list(series.rois), LENGTHS, True)
    np.testing.assert_equal(ours.rois, series.rois)


@pytest.mark.parametrize("rest", [np.nan, 0, 106])
def test_unmarked_files_are_real_and_unused_marks_may_be_anything(root, version, rest):
    save(root / MARKS, {"sess_mark_Lee2014": np.tile([0, 30, 71, 106, rest], (7, 1))}, version)
    assert (read(root).lengths, read(root).simulated) == (LENGTHS, False)


def test_constant_and_missing_voxels_are_dropped_and_counted(root, series, version, caplog):
    matrix = series.rois["OFC_LR"].T.copy()
    matrix[0, :30], matrix[1, 80] = 0, np.nan
    save(root / roi_file("OFC_LR", 7), subj(epi_z=matrix), version)
    np.testing.assert_equal(read(root).rois["OFC_LR"], series.rois["OFC_LR"][:, 2:])
    assert "OFC: dropped 2" in caplog.text


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (lambda m: subj(epi_z=m[:, :-1]), "sub-07.* 9 voxels by 105 volumes.* 106 volumes"),
        (lambda m: subj(epi_z=m.T), "sub-07.* 106 voxels by 9 volumes"),
        (lambda m: subj(epi_z=1000 + 10 * m), "sub-07: session 1 .* not z-scored"),
        (lambda m: subj(epi_z=0 * m), "OFC has no signal"),
        (lambda m: subj(epi=m), "no pattern epi_z"),
        (lambda m: subj(epi_z=np.empty((0, 0))), "no pattern epi_z with a matrix"),
        (lambda m: subj(epi_z="text"), "no pattern epi_z with a matrix"),
        (lambda m: {"subj": m}, "no pattern epi_z"),
        (lambda m: {"other": m}, "no pattern epi_z"),
    ],
)
def test_wrong_contents_name_the_file_and_the_cause(root, series, version, contents, cause):
    save(root / roi_file("OFC_LR", 7), contents(series.rois["OFC_LR"].T), version)
    with pytest.raises(InputError, match=cause) as caught:
        read(root)
    assert "OFC_7.mat" in str(caught.value)
    assert "Secretname" not in str(caught.value)


def grow(path):
    with open(path, "r+b") as file:
        file.truncate(3 * 10**9)  # sparse, so it takes no room


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda p: p.write_bytes(p.read_bytes()[:3000]), "OFC_7.mat is damaged"),
        (lambda p: p.write_bytes(b""), "OFC_7.mat is damaged"),
        (lambda p: p.write_text("<html>Sign in</html>" * 20), "OFC_7.mat is damaged"),
        (lambda p: p.unlink(), "sub-07 lacks 1 of 4 BOLD files, such as .*OFC_7.mat"),
        (grow, "OFC_7.mat is over the limit of 2 GB"),
    ],
)
def test_a_bad_file_is_named(root, damage, cause):
    damage(root / roi_file("OFC_LR", 7))
    with pytest.raises(InputError, match=cause):
        read(root)


@pytest.mark.parametrize(
    ("sessions", "cause"),
    [(2, "the 2 sessions of behaviour have 71 volumes"), (4, "4 sessions.* 0 30 71 106 0")],
)
def test_behaviour_of_another_length_is_refused(root, sessions, cause):
    with pytest.raises(InputError, match=f"sub-07.*{cause}"):
        read(root, sessions=sessions)


@pytest.mark.parametrize("version", ["7", "7.3"])
def test_a_pattern_of_one_voxel_is_found_alone_and_beside_an_empty_cell(tmp_path, version):
    voxel = np.arange(5.0)[None]
    alone, beside = subj(epi_z=voxel), subj(gone=voxel, epi_z=voxel)
    beside["subj"]["patterns"][0, 0] = np.empty((0, 0))
    for contents in (alone, beside):
        save(path := tmp_path / "roi.mat", contents, version)
        np.testing.assert_array_equal(read_pattern(path, "epi_z"), voxel, strict=True)


def test_the_folder_may_be_given_from_above_or_below(tmp_path, series):
    root = tmp_path / "data"
    write_standins(root, {"07": series})
    assert {find_root(path) for path in (tmp_path, root, root / "subj_masked_EPI")} == {root}
    marks = (root / MARKS).rename(tmp_path / "sess_mark_Lee2014.mat")
    assert find_root(tmp_path) == tmp_path
    marks.unlink()
    with pytest.raises(InputError, match=r"sess_mark_Lee2014\.mat is missing"):
        find_root(root)
    with pytest.raises(InputError, match="has no folder subj_masked_EPI"):
        find_root(root / "fmri_supp")


@pytest.mark.parametrize("version", ["7"])
def test_files_that_were_unpacked_by_hand_are_found_by_name(root, series):
    (root / "subj_masked_EPI/Lee2014").rename(root / "epi (1)")
    (root / "subj_masked_EPI").rmdir()
    marks = (root / MARKS).rename(root / "epi (1)/AAL/sess_mark_Lee2014.mat")
    copy = root / "sess_mark_Lee2014.mat"
    copy.write_bytes(marks.read_bytes())
    ours = read(find_root(root))
    assert (ours.lengths, ours.simulated) == (LENGTHS, True)
    np.testing.assert_equal(ours.rois, series.rois)
    copy.write_bytes(b"other marks")
    with pytest.raises(InputError, match=r"different files named sess_mark.*move the right one"):
        find_root(root)
    marks.rename(root / MARKS)
    assert read(find_root(root)).lengths == LENGTHS


def test_the_authors_files_cover_the_papers_rois():
    assert list(published_bold()["rois"]) == list(default_rois())
