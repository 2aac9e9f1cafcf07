"""A group whose estimates exist already, from its files to figures and maps."""

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
import yaml

from taskgeom import InputError, measure_geometry
from taskgeom.analysis.ceiling import CEILINGS
from taskgeom.imaging.participants import read_estimates
from taskgeom.io.results import read_table
from taskgeom.pipeline.config import check_config
from taskgeom.pipeline.estimates import subjects_with_estimates
from tests.docs.pages import blocks
from tests.plain.designs import make_labels, plant
from tests.workflow.running import snakemake, text_of

AFFINE = np.diag([3.0, 3, 3, 1])
CODING = np.indices((4, 2, 2))[0] < 2
BIDS = {"patterns": "glm {subject}/beta_*.nii", "labels": "glm {subject}/labels.tsv"}
BIDS |= {"factors": ["a", "b"], "rois": {"coding": {"mask": "coding.nii"}}}


def write_image(path, values):
    nib.Nifti1Image(np.asarray(values, np.float32), AFFINE).to_filename(path)


@pytest.fixture
def group(tmp_path, monkeypatch):
    """Half of the voxels code the factor a and a value. One is outside the GLM's mask."""
    monkeypatch.chdir(tmp_path)
    for subject in ("2", "10", "p3"):
        (folder := tmp_path / f"glm {subject}").mkdir()
        labels = make_labels(
            rng := np.random.default_rng(ord(subject[0])), (2, 2), runs=3, repeats=3
        )
        labels["value"] = rng.normal(size=36)
        betas = rng.normal(size=(4, 2, 2, 36))
        betas[CODING] = (plant(rng, labels, "a", features=8) + labels[["value"]].to_numpy()).T
        betas[0, 0, 0] = np.nan
        for trial in range(36):
            write_image(folder / f"beta_{trial + 1}.nii", betas[..., trial])
        labels.to_csv(folder / "labels.tsv", sep="\t", index=False)
    write_image("coding.nii", CODING)
    write_image("brain.nii", CODING | True)
    return tmp_path


@pytest.mark.slow
def test_images_give_the_groups_tables_figures_and_maps(group):
    maps = {"mask": "brain.nii", "radius": 3, "pieces": 1, "measures": ["regression"]}
    bids = BIDS | {
        "models": ["design"],
        "continuous": ["value"],
        "maps": maps | {"permutations": 19},
    }
    (group / "own.yaml").write_text(yaml.safe_dump({"bids": bids}))
    snakemake(group, configfile="own.yaml")

    people = read_table("results/tables/bids_geometry_participants.tsv").query("subject == '10'")
    files = "glm 10/beta_*.nii", "glm 10/labels.tsv", ["a", "b"], "run"
    alone = measure_geometry(*files, mask="coding.nii", models="design", continuous="value")
    both = alone.merge(people, on=["measure", "target"]).query("measure in ['rsa', 'regression']")
    assert len(both) == 4
    assert both["value_x"].to_numpy() == pytest.approx(both["value_y"].to_numpy())
    means = read_table("results/tables/bids_geometry.tsv").query("measure == 'rsa'")
    assert means["target"].tolist() == ["a", "b", "interaction", *CEILINGS]
    contrasts = read_table("results/tables/bids_contrasts.tsv").query("between == 'model'")
    assert contrasts.set_index(["first", "second"])["mean"]["a", "b"] > 0.5
    assert "noise ceiling" in text_of(group, "bids_geometry")
    mean = nib.load("results/maps/regression_value_mean.nii.gz").get_fdata()
    assert np.isnan(mean[0, 0, 0])
    assert np.nanmin(mean[0]) > 0.5 > mean[3].max()
    assert "simulated" not in text_of(group, "bids_maps")


def test_the_participants_are_those_whom_the_paths_name(group):
    assert subjects_with_estimates(BIDS) == ["p3", "2", "10"]
    assert subjects_with_estimates(BIDS | {"subjects": ["sub-02"]}) == ["2"]


def test_each_matrix_of_a_file_is_an_roi_and_a_map_takes_its_mask(group):
    matrix, files = np.ones((36, 8)), {"labels": "glm 2/labels.tsv", "wanted": [], "space": None}
    np.savez("two.npz", V1=matrix, left_OFC=matrix[:, :3])
    np.save("one.npy", matrix)
    assert [*read_estimates("two.npz", rois={}, **files).patterns] == ["V1_LR", "left_OFC_LR"]
    assert [*read_estimates("one.npy", rois={}, **files).patterns] == ["all_LR"]
    (voxels,) = read_estimates("one.npy", rois=BIDS["rois"], **files).voxels.values()
    assert (np.isfinite(voxels.get_fdata()) == CODING).all()
    with pytest.raises(InputError, match=r"has the shape \(11, 7\) in coding.*has 36 rows"):
        read_estimates(
            "glm 2/beta_1*.nii", rois={"coding": {"mask": "coding.nii", "bilateral": True}}, **files
        )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"patterns": "glm 2/beta_*.nii"}, "needs {subject} in its path"),
        ({"patterns": "x{subject}.nii", "labels": "x.tsv"}, "No file matches bids.patterns"),
        ({"labels": "glm {subject}/trials.tsv"}, "trials.tsv cannot be read"),
        ({"patterns": "glm {subject}/labels.tsv"}, "bids.rois needs images"),
        ({"method": "lss"}, "bids.method is for BOLD"),
        ({"models": ["mine.tsv"]}, "mine.tsv cannot be read"),
        ({"between": "site"}, "a column of bids.scores"),
    ],
)
def test_a_bad_setting_is_refused_before_any_job(group, change, message):
    with pytest.raises(InputError, match=message):
        check_config({"bids": BIDS | change})


@pytest.mark.slow
def test_orbitofrontal_cortex_as_the_docs_run_it(real_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in real_data.glob("ofc-tegelbeckers/*.mat"):
        (tmp_path / file.name).symlink_to(file)
    exec(blocks("findings/orbitofrontal", "python")[0], {})
    (tmp_path / "ofc.yaml").write_text(blocks("findings/orbitofrontal", "yaml")[0])
    snakemake(tmp_path, "results/ofc/tables/bids_geometry.tsv", configfile="ofc.yaml")
    table = read_table("results/ofc/tables/bids_geometry.tsv").set_index(["measure", "target"])
    assert table.loc[("decoding", "outcome"), "n"].tolist() == [30, 30]
    assert table.loc[("decoding", "outcome"), "mean"].between(1 / 3, 0.4).all()
    assert table.loc[("decoding", "cue"), "mean"].tolist() == pytest.approx([0.5, 0.5], abs=0.03)


def test_orbitofrontal_cortex_has_the_accuracies_of_scikit_learn(real_data):
    from scipy.io import loadmat
    from sklearn.svm import SVC

    file = real_data / "ofc-tegelbeckers/fMRIdata_ROI_6runs_Sw_Sa_No_.mat"
    labels = pd.DataFrame({"outcome": np.arange(18) % 3, "run": np.arange(18) // 3})
    options = {
        "measures": "decoding",
        "standardise": False,
        "classifier": SVC(kernel="linear", C=0.1),
    }
    found = [
        measure_geometry(betas.reshape(18, -1), labels, "outcome", "run", **options)["value"][0]
        for betas in loadmat(file)["dataall"][:, 0]
    ]
    assert np.mean(found) == pytest.approx(0.4296, abs=1e-4)
