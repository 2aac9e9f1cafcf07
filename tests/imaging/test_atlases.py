"""Images of labels: each parcel once, with its number and its name."""

from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
from nibabel.cifti2 import BrainModelAxis, Cifti2Image, LabelAxis

from taskgeom import InputError, map_geometry
from taskgeom.imaging.masks import make_masks
from taskgeom.imaging.regions import load_picture
from tests.imaging.test_surfaces import write_gifti

GRID = np.diag([3.0, 3, 3, 1])
MASK = nib.Nifti1Image(np.ones((4, 2, 1)), GRID)
LABELS = {"a": np.arange(20) % 2}
PATTERNS = np.random.default_rng(0).normal(size=(20, 8))
HALVES = np.repeat([1.0, 2.0], 4).reshape(4, 2, 1)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mapped(patterns=PATTERNS, **regions):
    return map_geometry(patterns, LABELS, "a", mask=MASK, **regions)


@pytest.mark.parametrize("heading", ["index\tname\n", "index\tlabel\n", ""])
def test_scaled_labels_get_their_names_from_any_usual_table(heading):
    nib.Nifti1Image(HALVES * 1.02, GRID).to_filename("atlas.nii")
    Path("atlas.tsv").write_text(f"{heading}1\tfront\n2\tback\n")
    found = mapped(parcels="atlas.nii").parcels
    assert found[["parcel", "name", "features"]].to_numpy().tolist() == [
        [1, "front", 4],
        [2, "back", 4],
    ]
    (mask,) = make_masks(
        {"a": {"mask": "atlas.nii", "labels": ["back"], "bilateral": True}}
    ).values()
    assert mask.get_fdata().sum() == 4


def test_an_interpolated_atlas_is_refused_as_parcels_and_as_regions():
    nib.Nifti1Image(np.array([1, 1, 1.7, 1.7, 3, 3, 3, 3]).reshape(4, 2, 1), GRID).to_filename(
        "a.nii"
    )
    with pytest.raises(InputError, match=r"not whole numbers.*nearest neighbour"):
        mapped(parcels="a.nii")
    with pytest.raises(InputError, match="not whole numbers"):
        make_masks({"a": {"mask": "a.nii", "labels": [2]}})


def test_a_parcel_or_seed_between_the_voxels_is_named(caplog):
    fine, atlas = nib.affines.from_matvec(np.eye(3), [-1, -1, -1]), np.ones((12, 6, 3))
    atlas[2, 2, 1] = 37
    assert mapped(parcels=nib.Nifti1Image(atlas, fine)).parcels["parcel"].tolist() == [1]
    assert "between its voxels, and are left out: 37" in caplog.text
    atlas[7, 1, 1] = 37
    mapped(radius=3, centres=nib.Nifti1Image((atlas == 37) * 1.0, fine))
    assert "get no sphere: (1.0, 1.0, 0.0) mm" in caplog.text


def test_two_hemispheres_without_a_table_keep_their_parcels_apart():
    for side in "lr":
        write_gifti(f"{side}h.label.gii", [[0, 1, 2]])
    assert load_picture("?h.label.gii", "parcels").values.tolist() == [[0, 1, 2, 0, 3, 4]]


def test_a_cifti_object_brings_its_names():
    names = LabelAxis(["atlas"], [{1: ("front", (1, 1, 1, 1))}])
    places = BrainModelAxis.from_surface(np.arange(2), 2, "CortexLeft")
    assert load_picture(Cifti2Image(np.ones((1, 2)), (names, places)), "parcels").names == {
        1: "front"
    }


def test_an_image_of_estimates_gives_the_map_of_its_matrix():
    series = PATTERNS.T.reshape(4, 2, 1, 20)
    ours, theirs = (mapped(given, radius=3) for given in (nib.Nifti1Image(series, GRID), PATTERNS))
    np.testing.assert_array_equal(*(maps["decoding", "a"].get_fdata() for maps in (ours, theirs)))
    with pytest.raises(InputError, match="mask is not on the grid of patterns"):
        mapped(nib.Nifti1Image(series, np.eye(4)), radius=3)
