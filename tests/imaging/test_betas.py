"""Estimates from other tools, as images."""

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from taskgeom import InputError, compare, map_geometry, measure_geometry
from taskgeom.analysis.group_maps import group_map
from taskgeom.cli import main
from taskgeom.imaging.masks import require_mni
from tests.plain.designs import make_labels, plant

AFFINE = np.diag([3.0, 3, 3, 1])
RNG = np.random.default_rng(0)
LABELS = make_labels(RNG, (2,), runs=3, repeats=4)
BETAS = plant(RNG, LABELS, "a", features=24, effect=0.3).T.reshape(2, 3, 4, 24).astype(np.float32)
BETAS[0, 0] = np.nan  # outside SPM's mask
INSIDE = np.arange(24).reshape(2, 3, 4) < 16


def image(values, affine=AFFINE):
    return nib.Nifti1Image(np.asarray(values, np.float32), affine)


def measure(patterns, labels=LABELS, **options):
    return measure_geometry(patterns, labels, "a", "run", **options)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for trial in range(24):
        image(BETAS[..., trial]).to_filename(f"cope{trial + 1}.nii.gz")
    image(BETAS).to_filename("all.nii")
    image(INSIDE).to_filename("mask.nii")
    savemat("single.mat", {"modelmd": BETAS})
    LABELS.to_csv("labels.tsv", sep="\t", index=False)
    return tmp_path


def test_every_form_gives_the_table_of_the_masks_columns(folder, caplog):
    expected = measure(BETAS[INSIDE].T[:, 4:])
    forms = ["all.nii", "cope*.nii.gz", image(BETAS), [f"cope{n + 1}.nii.gz" for n in range(24)]]
    forms.append([image(BETAS[..., :10]), image(BETAS[..., 10:])])
    for patterns in forms:
        pd.testing.assert_frame_equal(measure(patterns, mask="mask.nii"), expected)
    assert caplog.text == ""
    for patterns in (BETAS, "single.mat"):
        pd.testing.assert_frame_equal(measure(patterns, mask=image(INSIDE)), expected)
    pd.testing.assert_frame_equal(measure("all.nii"), measure(BETAS.reshape(24, 24).T[:, 4:]))


def test_an_atlas_may_be_on_another_grid():
    fine = np.kron(np.where(INSIDE, 7, 2), np.ones((3, 3, 3)))
    atlas = image(fine, nib.affines.from_matvec(np.eye(3), [-1, -1, -1]))
    expected = measure(image(BETAS), mask=image(INSIDE))
    pd.testing.assert_frame_equal(measure(image(BETAS), mask=atlas, regions=7), expected)


def test_aal_gives_the_voxels_of_its_region():
    patterns = np.random.default_rng(0).normal(size=(2, 1, 1, 24))
    patterns[0] += 9 * LABELS["a"].to_numpy()
    affine = nib.affines.from_matvec(np.diag([54, 2, 2]), [-27, -20, -14])  # both hippocampi
    left, right = (
        measure(image(patterns, affine), mask="AAL", regions=f"Hippocampus_{side}")["value"][0]
        for side in "LR"
    )
    assert left == 1 > 0.8 > right


@pytest.mark.parametrize(
    ("shape", "size", "origin"),
    [
        ((53, 63, 52), (-3, 3, 3), (78, -112, -70)),  # SPM
        ((91, 109, 91), (-2, 2, 2), (90, -126, -72)),  # FSL
        ((97, 115, 97), (2, 2, 2), (-96.5, -132.5, -78.5)),  # fMRIPrep
    ],
)
def test_an_aligned_image_takes_aal_only_on_a_grid_of_mni_space(shape, size, origin):
    affine = nib.affines.from_matvec(np.diag(size), origin)
    require_mni("betas", image(np.zeros(shape), affine))
    tilt = nib.affines.from_matvec(nib.eulerangles.euler2mat(x=0.02))
    shift = nib.affines.from_matvec(np.eye(3), [0, 9, 0])
    for native in (tilt @ affine, shift @ affine):
        with pytest.raises(InputError, match="neither the header nor the grid of betas"):
            require_mni("betas", image(np.zeros(shape), native))


@pytest.mark.slow
def test_both_commands_take_images(folder, capsys):
    design = ["labels.tsv", "--factors", "a", "--group", "run"]
    assert main(["geometry", "cope*.nii.gz", *design, "--mask", "mask.nii", "--out", "out"]) == 0
    table = pd.read_csv("out/geometry.tsv", sep="\t")
    assert table["value"][0] == pytest.approx(measure("all.nii", mask="mask.nii")["value"][0])
    assert main(["maps", "all.nii", *design, "--radius", "3", "--out", "maps"]) == 0
    found = nib.load("maps/decoding_a.nii.gz").get_fdata()
    assert (np.isnan(found) == np.isnan(BETAS[..., 0])).all()
    assert "a sphere of 3 mm" in (folder / "maps/methods.txt").read_text()
    by_the_shell = sorted(path.name for path in folder.glob("cope*"))
    assert main(["geometry", *by_the_shell, *design]) == 2
    assert "cope10.nii.gz comes before cope2.nii.gz" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("patterns", "options", "message"),
    [
        ("cope1*.nii.gz", {}, r"11 volumes and labels 24 rows.*needs a row with n/a"),
        ("beta_*.nii", {}, "No file matches"),
        ("all.nii", {"mask": image(INSIDE[:1])}, r"not on the grid of all\.nii: it has the shape"),
        ("all.nii", {"mask": image(INSIDE, np.eye(4))}, "it has another affine"),
        ([image(BETAS), image(BETAS, np.eye(4))], {}, r"patterns\[1\] is not on the grid"),
        ("all.nii", {"mask": image(INSIDE + 1)}, "not binary"),
        ("all.nii", {"mask": image(np.isnan(BETAS[..., 0]))}, "has no value in mask"),
        ("all.nii", {"mask": "AAL"}, "and regions"),
        (BETAS, {}, "For volumes, give their mask"),
    ],
)
def test_what_does_not_fit_is_refused(folder, patterns, options, message):
    with pytest.raises(InputError, match=message):
        measure(patterns, **options)


@pytest.mark.slow
def test_compare_tests_a_groups_maps_as_the_workflow_does():
    def maps(seed, levels=2):
        rng = np.random.default_rng(seed)
        labels = make_labels(rng, (levels,), runs=3, repeats=4)
        betas = rng.normal(size=(9, 1, 1, len(labels)))
        betas[0] += 3 * labels["a"].to_numpy()
        return map_geometry(image(betas), labels, "a", "run", radius=3)

    group = {seed: maps(seed) for seed in range(8)}
    (found,) = compare(group, permutations=199).values()
    assert (found.p.get_fdata().ravel() <= 0.05).tolist() == [True] * 2 + [False] * 7
    images = {seed: own["decoding", "a"] for seed, own in group.items()}
    np.testing.assert_array_equal(found.p.dataobj, group_map(images, [0.5] * 8, 199, 0).p.dataobj)
    for given, message in (
        (group | {9: maps(9, levels=3)}, "different chance"),
        (group[0], "a dict"),
    ):
        with pytest.raises(InputError, match=message):
            compare(given)
