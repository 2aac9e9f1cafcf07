import nibabel as nib
import numpy as np
import pytest

from taskgeom.errors import InputError
from taskgeom.fmri.atlas import load_atlas, make_masks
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
    with pytest.raises(InputError, match="AAL has no region Amygdale_L"):
        make_masks({"amygdala": {"atlas": "AAL", "regions": ["Amygdale"]}})
