import nibabel as nib
import numpy as np
import pytest

from taskgeom.errors import InputError
from taskgeom.imaging.masks import load_atlas, make_masks
from taskgeom.imaging.rois import files_of
from taskgeom.resources import RESOURCES, read_yaml

# The authors' settings, by label number rather than by name.
LABELS = {
    "vlPFC_L": ("AAL3", [9]),
    "dlPFC_R": ("AAL", [8]),
    "OFC_LR": ("AAL", [5, 6, 9, 10, 15, 16, 27, 28]),
    "ACC_L": ("AAL3", [153, 155]),
    "V1_R": ("AAL3", [48]),
    "HPC_L": ("AAL3", [41]),
    "vStr_R": ("AAL3", [158]),
}


@pytest.fixture(scope="module")
def positions():
    masks = make_masks(read_yaml(RESOURCES / "rois.yaml"))
    return {
        name: nib.affines.apply_affine(mask.affine, np.argwhere(mask.get_fdata()))
        for name, mask in masks.items()
    }


@pytest.mark.parametrize("name", LABELS)
def test_masks_hold_the_authors_labels(positions, name):
    atlas, numbers = LABELS[name]
    labels, affine, _ = load_atlas(atlas)
    expected = nib.affines.apply_affine(affine, np.argwhere(np.isin(labels, numbers)))
    np.testing.assert_array_equal(positions[name], expected)


def test_masks_lie_where_anatomy_puts_them(positions):
    assert len(positions) == 15
    for name, points in positions.items():
        if not name.endswith("LR"):
            assert (points[:, 0].mean() < 0) == name.endswith("L"), name
    assert positions["V1_L"][:, 1].mean() < -70
    assert positions["preSMA_R"][:, 1].min() == 1


def test_an_unknown_region_is_named():
    with pytest.raises(InputError, match=r"no region Amygdale. The nearest is Amygdala"):
        make_masks({"amygdala": {"atlas": "AAL", "regions": ["Amygdale"]}})


def image(path, values):
    """Five voxels along a flipped x axis, at 4, 2, 0, -2 and -4 mm."""
    affine = nib.affines.from_matvec(np.diag([-2.0, 2, 2]), [4, 0, 0])
    values = np.asarray(values, np.float32)
    nib.save(nib.Nifti1Image(values.reshape(5, 1, 1, *values.shape[1:]), affine), path)
    return str(path)


def xs(roi):
    return {
        name: nib.affines.apply_affine(mask.affine, np.argwhere(mask.get_fdata()))[:, 0].tolist()
        for name, mask in make_masks({"strip": roi}).items()
    }


@pytest.mark.parametrize(
    ("file", "values", "options"),
    [
        ("m.nii.gz", [1, 0, 1, 1, 0], {}),
        ("m.img", [255, np.nan, 255, 255, 0], {}),
        ("m.nii", [[0.99999], [0], [1], [1], [0]], {}),
        ("m.nii", [6.9999, 3, 7, 8, 0], {"labels": [7, 8]}),
        ("m.nii", [0.9, 0.2, 0.5, 0.6, 0], {"threshold": 0.5}),
    ],
)
def test_a_users_mask_is_split_at_the_midline(tmp_path, file, values, options):
    roi = {"mask": image(tmp_path / file, values), **options}
    assert xs(roi) == {"strip_L": [-2], "strip_R": [4]}
    assert xs({**roi, "bilateral": True}) == {"strip_LR": [4, 0, -2]}


def test_masks_per_hemisphere_are_kept_whole_and_a_swap_is_noticed(tmp_path):
    left = image(tmp_path / "l.nii", [0, 0, 1, 1, 1])
    right = image(tmp_path / "r.nii", [1, 0, 0, 0, 0])
    assert xs({"left": left, "right": right}) == {"strip_L": [0, -2, -4], "strip_R": [4]}
    with pytest.raises(InputError, match=r"r\.nii is not in the left hemisphere"):
        xs({"left": right, "right": left})


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        ([0.9, 0.2, 0.5, 0.6, 0], {}, "m.nii.*not binary.*labels.*a threshold"),
        ([1, 2, 3, 4, 5], {"labels": [9]}, "m.nii.*has no label 9"),
        ([1, 1, 0, 0, 0], {}, "strip has no voxel in L"),
        ([0] * 5, {"bilateral": True}, "strip has no voxel in LR"),
        ([[1, 1]] * 5, {}, "m.nii.*one 3-D image"),
    ],
)
def test_a_bad_mask_is_named(tmp_path, values, options, cause):
    with pytest.raises(InputError, match=cause):
        xs({"mask": image(tmp_path / "m.nii", values), **options})


def test_a_mask_that_does_not_say_where_it_lies_is_refused(tmp_path):
    nib.Nifti1Image(np.ones((4, 4, 4), np.uint8), None).to_filename(tmp_path / "m.nii")
    with pytest.raises(InputError, match=r"m\.nii has no sform or qform"):
        xs({"mask": str(tmp_path / "m.nii")})


def test_a_table_of_names_counts_among_the_files_of_an_roi(tmp_path):
    image, names = tmp_path / "sub-01/sub-01_desc-aseg_dseg.img", tmp_path / "desc-aseg_dseg.tsv"
    image.parent.mkdir()
    for path in (image, header := image.with_suffix(".hdr"), names):
        path.touch()
    assert files_of({"mask": image, "labels": ["Amygdala"]}) == [image, header, names]
