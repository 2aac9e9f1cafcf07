"""The whole DAG at a tiny size, run as a user runs it."""

import re
import shutil

import nibabel as nib
import numpy as np
import pytest
import torch

from taskgeom.cpro.network import Network
from taskgeom.cpro.task import encode, make_trials
from taskgeom.resources import ROOT
from taskgeom.tables import read_table
from taskgeom.twostage.records import write_simulated_record
from taskgeom.twostage.simulation import simulate_participant
from tests.workflow.running import NETWORKS, jobs, snakemake, text_of, verdicts

PANELS = {
    "fig1": "ABCD",
    "fig2": "ABCDEFGHIJK",
    "fig3": "ABCDEF",
    "fig4": "ABCDEFGHIJ",
    "figA1": "ABCD",
    "figA2": "ABCDEFGHIJ",
    "figA3": "ABCDEFGH",
    "figA4": "ABCDEFGHIJK",
    "figA5": "ABCDEFGH",
    "figA6": ["angle"],
    "figA7": ["Rich", "Lazy"],
    "figA8": "ABCDEFG",
    "pfc_fig1": "abcdef",
    "pfc_fig2": "abcd",
    "pfc_fig3": "abc",
    "pfc_fig4": "abcd",
    "pfc_fig5": ["vlPFC", "OFC", "coronal,", "sagittal,", "axial,"],
    "pfc_fig6": "ab",
    "pfc_fig7": "abcd",
}


@pytest.mark.parametrize("figure", PANELS)
def test_a_figure_has_the_papers_panels(finished, figure):
    assert set(PANELS[figure]) <= set(text_of(finished, figure).split())


def test_simulated_data_is_marked_wherever_it_shows(finished):
    marks = [text_of(finished, figure).count("simulated") for figure in PANELS]
    assert marks == [*[0] * 12, 5, 4, 2, 3, 0, 2, 0]
    claims = verdicts(finished).reset_index()
    assert " ".join(claims) == "id study figure claim published ours verdict protocol"
    others = claims.query("study == 'pfc' and verdict not in ['simulated', 'not run']")
    assert others["id"].tolist() == ["action-values", "dichotomies"]  # these rest on no data
    assert set(others["verdict"]) == {"reproduced"}
    assert set(claims.query("study == 'cpro'")["verdict"]) == {"reproduced", "differs"}
    assert "full" not in set(claims.drop(others.index)["protocol"])
    tables = (finished / "results/tables").glob("pfc_*.tsv")
    unmarked = {path.stem for path in tables if "simulated" not in path.read_text()}
    assert unmarked == {"pfc_action_values", "pfc_dichotomies", "pfc_rois"}  # task and atlas


def test_every_figure_of_study_1_says_that_it_is_reduced(finished):
    for figure in PANELS:
        assert ("epochs 2 (full: 1000)" in text_of(finished, figure)) == figure.startswith("fig")


def test_saved_weights_give_the_tabulated_accuracy(finished):
    network = Network(units=16)
    network.load_state_dict(torch.load(finished / NETWORKS / "scale-3.0_seed-1/weights.pt"))
    table = read_table(finished / "results/tables/cpro_accuracy_networks.tsv")
    tabulated = table.query("scale == 3 and seed == 1 and split == 'test'")["accuracy"].item()
    trials = make_trials().query("split == 'test'")
    chosen = network(torch.from_numpy(encode(trials))).argmax(dim=1).numpy()
    assert (chosen == trials["response"]).mean() == pytest.approx(tabulated)


def test_a_second_run_does_nothing_and_large_files_are_gone(finished):
    assert "Nothing to be done" in snakemake(finished, "all")
    assert [*finished.rglob("states.npy"), *finished.rglob("*_bold.nii.gz")] == []


def test_figure_3_builds_only_what_it_needs(tmp_path):
    output = snakemake(
        tmp_path, "-n", "results/figures/fig3.pdf", configfile=ROOT / "config/config.yaml"
    )
    assert jobs(output) == {
        **dict.fromkeys(["cpro_train", "cpro_states", "cpro_dimensionality"], 50),
        **dict.fromkeys(["cpro_accuracy", "cpro_regressions", "figure"], 1),
    }


def test_quick_is_the_same_dag_and_a_run_says_what_it_will_do(tmp_path):
    full, quick = (
        snakemake(tmp_path, "-n", "all", configfile=ROOT / f"config/{name}.yaml")
        for name in ("config", "quick")
    )
    assert jobs(full).keys() == jobs(quick).keys()
    assert "results/quick/figures/pfc_fig7.pdf" in quick
    assert "calibration" not in "".join(jobs(full))
    assert re.search(
        r"(?s)SIMULATED participants.*BOLD +SIMULATED.* on 2 cores.*run quick.*Job stats", full
    )


def test_an_edit_to_a_figure_redraws_only_that_figure(copy, tmp_path):
    root = tmp_path / "source"
    for part in ("workflow", "config", "resources", "envs"):
        shutil.copytree(ROOT / part, root / part)
    with open(root / "workflow/taskgeom/figures/fig3.py", "a") as file:
        file.write("EDITED = True\n")
    assert jobs(snakemake(copy, "-n", "cpro", root=root)) == {"figure": 1, "cpro": 1}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("behavior=simulated", "The nearest is behaviour."),
        ("cpro={epochs: many}", "cpro.epochs must be a whole number"),
        ("behaviour=nowhere", "behaviour: nowhere does not exist"),
    ],
)
def test_a_bad_config_stops_before_any_job(tmp_path, setting, message):
    output = snakemake(tmp_path, "all", "--config", setting, status=2)
    assert message in output
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()


def test_a_damaged_record_stops_the_run_and_is_named(tmp_path):
    (tmp_path / "records").mkdir()
    record = tmp_path / "records/sub-03_Secretname.mat"
    write_simulated_record(simulate_participant(np.random.default_rng(0)), record)
    record.write_bytes(record.read_bytes()[:5000])
    output = snakemake(
        tmp_path, "results/tables/pfc_scores.tsv", "--config", "behaviour=records", status=1
    )
    assert "sub-03 in records: the file is damaged" in output
    assert "Secretname" not in output
    assert "Traceback" not in (tmp_path / "results/logs/pfc_records.log").read_text()
    assert list(tmp_path.rglob("*.tsv")) == []


def test_a_job_that_fails_between_its_outputs_leaves_none(copy):
    # Without the column of trials, this job writes two tables and then fails on the third.
    for table in (copy / NETWORKS).glob("*/dimensionality.tsv"):
        table.write_text(table.read_text().replace("\ttrials\t", "\tbroken\t"))
    snakemake(copy, "results/tables/cpro_dimensionality_tests.tsv", status=1)
    assert list((copy / "results/tables").glob("cpro_dimensionality*")) == [
        copy / "results/tables/cpro_dimensionality_changes.tsv"  # another job's
    ]
    assert "Traceback" in (copy / "results/logs/cpro_compare/dimensionality.log").read_text()


def test_the_calibration_has_a_figure_and_a_table(copy):
    planned = jobs(snakemake(copy, "calibration"))
    assert planned == {"calibration_pool": 3, "calibration_rates": 1, "figure": 1, "calibration": 1}
    text = text_of(copy, "calibration")
    assert set("abcde") <= set(text.split())
    assert text.count("simulated participants and BOLD") == 5
    table = read_table(copy / "results/tables/calibration.tsv")
    assert set(table["part"]) == {"regimes", "false positives", "power"}


def test_real_records_give_the_published_statistics_and_own_rois_go_through(copy, real_data):
    affine = nib.affines.from_matvec(np.eye(3), [-20, 0, 40])
    nib.Nifti1Image(np.ones((40, 20, 20), np.uint8), affine).to_filename(copy / "own mask.nii")
    rois = "{preSMA: {mask: own mask.nii}, pole: {atlas: AAL, regions: [Temporal_Pole_Sup]}}"
    fmri = f"fmri={{rois: {rois}, omit_rois: [vlPFC, dlPFC, OFC, ACC, V1, HPC, vStr]}}"
    arguments = ("all", "--config", f"behaviour={real_data}/two-stage/mat", fmri)
    assert "cpro_train" not in snakemake(copy, *arguments)
    claims = verdicts(copy)
    human = claims[claims["figure"].isin(["1d"]) | claims.index.isin(["cohort", "humans"])]
    assert human[["verdict", "protocol"]].to_numpy().tolist() == [["reproduced", "full"]] * 6
    assert claims.loc["shuffled-labels", "verdict"] == "simulated"
    assert "fmri.rois preSMA pole" in claims.loc["shuffled-labels", "protocol"]
    assert "preSMA (own image, 15.6 cm³)" in text_of(copy, "pfc_fig5")
    assert "pole" in text_of(copy, "pfc_fig6")
    assert "simulated" not in text_of(copy, "pfc_fig1")
    assert text_of(copy, "pfc_fig2").count("simulated BOLD") == 4
    decoding = read_table(copy / "results/tables/pfc_decoding_participants.tsv")
    assert set(decoding["subject"] + decoding["behaviour"]) == {"02real", "03real", "04real"}
    assert "Nothing to be done" in snakemake(copy, *arguments)
