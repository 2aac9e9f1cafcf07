"""Every rule in its own environment, built from envs/."""

import numpy as np
import pytest
import yaml

from taskgeom.imaging.series import RoiSeries
from taskgeom.io.results import read_table
from taskgeom.resources import ROOT
from tests.cpro.events import write_events
from tests.imaging.study import write_group
from tests.pfc.mirror import ONLY_OFC, mirror
from tests.workflow.running import copy_project, jobs, pythons, smaller, snakemake
from tests.workflow.test_experiment import write_task

pytestmark = pytest.mark.slow

PINNED = yaml.safe_load((ROOT / "envs/tables.yaml").read_text())["dependencies"][0].split("=")[1]


@pytest.fixture(scope="module")
def conda(conda_prefix):
    return "--workflow-profile", "workstation", *conda_prefix


@pytest.fixture(scope="module")
def finished(conda, tmp_path_factory):
    folder = tmp_path_factory.mktemp("my results")
    snakemake(folder, "all", "calibration", "controls", "readings", *conda, *smaller(folder))
    return folder


def test_both_studies_run_in_the_pinned_environments(finished):
    assert len([*finished.glob("results/figures/*.pdf")]) == 29
    assert set(pythons(finished)) == {PINNED}
    assert f"<th>python</th><td>{PINNED}</td>" in (finished / "results/report.html").read_text()
    claims = read_table(finished / "results/claims.tsv").set_index("id")
    assert claims.loc["dichotomies", "verdict"] == "reproduced"


def test_a_bids_group_runs_in_them(conda, tmp_path):
    snakemake(write_group(tmp_path), *conda, configfile="own.yaml")
    assert (tmp_path / "results/figures/bids_behaviour.pdf").exists()
    assert set(pythons(tmp_path)) == {PINNED}


def test_the_downloads_and_the_authors_files_do_too(conda, server, real_data, tmp_path):
    project = copy_project(tmp_path / "project")
    noise = np.random.default_rng(0).standard_normal((1500, 9), dtype=np.float32)
    mirror(project, server, real_data, RoiSeries({"OFC_LR": noise}, [300] * 5, True))
    settings = ("--config", "behaviour=published", "bold=published", ONLY_OFC)
    target = "results/pfc/participants/sub-02/series.npz"
    snakemake(tmp_path, target, *conda, *settings, root=project)
    assert RoiSeries.load(tmp_path / target).lengths == [300] * 5
    assert set(pythons(tmp_path)) == {PINNED}


def test_quicks_batches_and_the_other_targets_do_too(conda, tmp_path):
    write_events(tmp_path / "events")
    batch = "results/tables/cpro_rsa.tsv"
    settings = [
        word.replace("cpro={", "cpro={one_job_per_seed: true, ") for word in smaller(tmp_path)
    ]
    data = ("people={data: events}", "replication={data: records}", "policies={seeds: 1}")
    tables = [f"results/tables/{name}.tsv" for name in ("replication", "fits")]
    firsts = ["results/cpro/people_scores.tsv", "results/pfc/policies/recurrent_seed-0.tsv"]
    output = snakemake(tmp_path, batch, *tables, *firsts, *conda, *settings, *data)
    assert jobs(output)["cpro_measure_main_1"] == 1
    assert set(pythons(tmp_path)) == {PINNED}


def test_an_experiment_does_too(conda, tmp_path):
    snakemake(tmp_path, "experiment", *conda, **write_task(tmp_path, seeds=1))
    assert f"<td>{PINNED}</td>" in (tmp_path / "results/experiment/report.html").read_text()
    assert set(pythons(tmp_path)) == {PINNED}
