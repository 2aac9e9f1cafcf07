"""Maps, against `measure_geometry`, nilearn and planted regions."""

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from nibabel.affines import apply_affine

from taskgeom import InputError, map_geometry
from taskgeom.analysis.group_maps import file_stems, group_map
from tests.imaging.datasets import write_image, write_tsv
from tests.plain.designs import make_labels, measure, plant
from tests.plain.searchlight import searchlight

OBLIQUE = np.array([[0, -3, 0.5, 10], [2, 0, 0, -7], [0, 0.5, 4, 3], [0, 0, 0, 1]])


def image(values, affine=OBLIQUE):
    return nib.Nifti1Image(np.asarray(values, np.float32), affine)


@pytest.fixture(scope="module")
def brain():
    rng = np.random.default_rng(0)
    labels, inside = make_labels(rng, runs=3, repeats=3)[2:], rng.random((4, 3, 3)) < 0.8
    patterns = plant(rng, labels, "a", features=inside.sum(), effect=0.5)
    patterns[:, 3], patterns[5, 7] = 1, np.nan
    return patterns, labels, inside


def test_a_spheres_value_is_that_of_its_voxels(brain):
    patterns, labels, inside = brain
    options = {
        "rounds": 2,
        "seed": 3,
        "measures": [
            "decoding",
            "ccgp",
            "parallelism",
            "shattering",
            "interaction",
            "dimensionality",
        ],
    }
    centres = inside & (np.arange(inside.size).reshape(inside.shape) % 5 == 3)
    maps = map_geometry(
        patterns,
        labels,
        ["a", "b"],
        "run",
        mask=image(inside),
        radius=4.5,
        centres=image(centres),
        **options,
    )
    places = apply_affine(OBLIQUE, np.argwhere(inside))
    for voxel in np.argwhere(centres):
        near = np.linalg.norm(places - apply_affine(OBLIQUE, voxel), axis=1) <= 4.5
        found = {key: image.get_fdata()[tuple(voxel)] for key, image in maps.items()}
        assert found == pytest.approx(
            measure(patterns[:, near], labels, **options), abs=1e-5, nan_ok=True
        )
    assert (np.isfinite(maps["ccgp", "a"].get_fdata()) == centres).all()
    assert maps.chance["decoding", "a"] == pytest.approx(1 / 3)


def test_parcels_on_a_finer_grid_get_a_named_table(brain, tmp_path):
    patterns, labels, inside = brain
    parcel = np.indices(inside.shape)[0] * 5
    fine = OBLIQUE @ nib.affines.from_matvec(np.eye(3) / 3, [-1 / 3] * 3)
    atlas = write_image(tmp_path / "atlas.nii", np.kron(parcel, np.ones((3, 3, 3))), fine)
    write_tsv(tmp_path / "atlas.tsv", {"index": [5, 10], "name": ["five", "ten"]})
    maps = map_geometry(
        patterns, labels, ["a", "b"], "run", mask=image(inside), parcels=atlas, rounds=1
    )
    table = maps.parcels.query("measure == 'ccgp' and target == 'a'")
    assert table["parcel"].tolist() == [5, 10, 15]
    assert table["name"].fillna("").tolist() == ["five", "ten", ""]
    for row in table.itertuples():
        expected = measure(patterns[:, parcel[inside] == row.parcel], labels, measures="ccgp")
        assert row.value == pytest.approx(expected["ccgp", "a"])
        assert maps["ccgp", "a"].get_fdata()[inside & (parcel == row.parcel)] == pytest.approx(
            row.value
        )
    assert np.isnan(maps["ccgp", "a"].get_fdata()[0]).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either a radius"),
        ({"radius": 4, "parcels": "x.nii"}, "either a radius"),
        ({"radius": -1}, "radius must be mm"),
        ({"radius": 4, "mask": image(np.ones((2, 2, 2)))}, "has 8 voxels"),
        ({"radius": 4, "mask": np.ones((4, 3, 3))}, "one 3-D image"),
        ({"parcels": image(np.full((4, 3, 3), 0.5))}, "not an image of labels"),
        ({"parcels": image(np.ones((2, 2, 2)), np.eye(4) + np.eye(4, k=3) * 500)}, "one space"),
    ],
)
def test_a_map_that_cannot_be_made_is_refused(brain, options, message):
    patterns, labels, inside = brain
    with pytest.raises(InputError, match=message):
        map_geometry(patterns, labels, "a", "run", **{"mask": image(inside), **options})


@pytest.mark.slow
def test_haxbys_map_is_nilearns_searchlight(haxby, taskgeom):
    taskgeom("patterns", haxby, "--mask", haxby / "mask.nii.gz", "--method", "lsa", "--out", "p")
    where = ("--where", "trial_type=face,house", "--factors", "trial_type", "--group", "run")
    taskgeom("maps", "p/patterns.npy", "p/labels.tsv", *where, "--radius", 6, "--out", "m")
    mask, labels = nib.load("p/voxels.nii.gz"), pd.read_csv("p/labels.tsv", sep="\t")
    kept = labels["trial_type"].isin(["face", "house"])
    centres = (mask.get_fdata() > 0) & (np.arange(np.prod(mask.shape)).reshape(mask.shape) % 9 == 0)
    theirs = searchlight(
        np.load("p/patterns.npy")[kept],
        *labels[kept][["trial_type", "run"]].to_numpy().T,
        mask,
        6,
        centres,
    )
    ours = nib.load("m/decoding_trial_type.nii.gz").get_fdata()
    assert np.mean(np.abs(ours - theirs)[centres] < 1e-6) > 0.97
    assert np.abs(ours - theirs)[centres].max() < 1.01 / 24
    assert np.nanmax(ours) > 0.9


def test_a_group_tells_a_factorised_region_from_a_nonlinear_one():
    rng, mask, maps = (
        np.random.default_rng(0),
        image(np.ones((3, 4, 4)), np.diag([30, 3, 3, 1])),
        {},
    )
    for subject in range(10):
        labels = make_labels(rng, (2, 2), repeats=4)
        patterns = np.hstack(
            [plant(rng, labels, *terms, features=16) for terms in ("ab", ["ab"], [])]
        )
        maps[subject] = map_geometry(
            patterns,
            labels,
            ["a", "b"],
            "run",
            mask=mask,
            radius=4.5,
            measures=["decoding", "ccgp", "interaction"],
        )
    found = {}
    for key in (("decoding", "a"), ("ccgp", "a"), ("interaction", "all")):
        group = group_map(
            {name: subject_maps[key] for name, subject_maps in maps.items()},
            [maps[0].chance[key]] * 10,
            200,
            0,
        )
        found[key[0]] = ((group.p.get_fdata() <= 0.05).mean(axis=(1, 2)).round(0)).tolist()
    assert found == {"decoding": [1, 1, 0], "ccgp": [1, 0, 0], "interaction": [0, 1, 0]}


def test_maps_at_ceiling_are_tested_and_maps_on_two_grids_are_not():
    maps = {f"sub-{n}": image([[[1, 0.5, np.nan if n else 1]]]) for n in range(8)}
    p = group_map(maps, [0.5] * 8, 500, 0).p.get_fdata().ravel()
    assert (p[0] < 0.02, p[1] > 0.3, np.isnan(p[2])) == (True, True, True)
    with pytest.raises(InputError, match="sub-8 are on another grid"):
        group_map(maps | {"sub-8": image(np.ones((1, 1, 3)), np.eye(4))}, [0.5] * 9, 50, 0)


def test_any_target_gets_a_file_of_its_own_in_the_folder():
    stems = file_stems(("ccgp", name) for name in ("../a", "/a", "A", "a", "色"))
    assert [*stems.values()] == ["ccgp_-a", "ccgp_-a_2", "ccgp_A", "ccgp_a_4", "ccgp_-"]
