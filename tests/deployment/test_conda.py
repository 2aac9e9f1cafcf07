"""Every rule in its own environment, built from envs/."""

import numpy as np
import pytest
import yaml

from taskgeom.imaging.series import RoiSeries
from taskgeom.io.results import read_table
from taskgeom.resources import ROOT
from tests.imaging.study import write_group
from tests.pfc.mirror import ONLY_OFC, mirror
from tests.workflow.running import append, copy_project, receipts, smaller, snakemake

pytestmark = pytest.mark.slow

PINNED = yaml.safe_load((ROOT / "envs/tables.yaml").read_text())["dependencies"][0]


@pytest.fixture(scope="module")
def conda(conda_prefix):
    return "--workflow-profile", "workstation", *conda_prefix


@pytest.fixture(scope="module")
def finished(conda, tmp_path_factory):
    folder = tmp_path_factory.mktemp("my results")
    snakemake(folder, "all", "calibration", "controls", "readings", *conda, *smaller(folder))
    return folder


def pythons(folder):
    return {f"python={receipt['versions']['python']}" for receipt in receipts(folder)}


def test_both_studies_run_in_the_pinned_environments(finished):
    assert len([*finished.glob("results/figures/*.pdf")]) == 28
    assert pythons(finished) == {PINNED}
    claims = read_table(finished / "results/claims.tsv").set_index("id")
    assert claims.loc["dichotomies", "verdict"] == "reproduced"


def test_a_bids_group_runs_in_them(conda, tmp_path):
    snakemake(write_group(tmp_path), *conda, configfile="own.yaml")
    assert (tmp_path / "results/figures/bids_behaviour.pdf").exists()
    assert pythons(tmp_path) == {PINNED}


def test_the_downloads_and_the_authors_files_do_too(conda, server, real_data, tmp_path):
    project = copy_project(tmp_path / "project")
    noise = np.random.default_rng(0).standard_normal((1500, 9), dtype=np.float32)
    mirror(project, server, real_data, RoiSeries({"OFC_LR": noise}, [300] * 5, True))
    settings = ("--config", "behaviour=published", "bold=published", ONLY_OFC)
    target = "results/pfc/participants/sub-02/series.npz"
    snakemake(tmp_path, target, *conda, *settings, root=project)
    assert {"pfc_download_bold", "pfc_read_bold"} <= {job["rule"] for job in receipts(tmp_path)}
    assert pythons(tmp_path) == {PINNED}


def test_a_package_that_only_the_host_has_is_not_found(conda, tmp_path):
    project, target = copy_project(tmp_path / "project"), "results/tables/pfc_dichotomies.tsv"
    append(project / "workflow/taskgeom/pfc/measures.py", "import pypdf")
    output = snakemake(tmp_path, target, *conda, root=project, status=1)
    assert "No module named 'pypdf'" in output
    snakemake(tmp_path, target, root=project)
