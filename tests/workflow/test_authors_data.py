"""The authors' route, on stand-ins: by path, and by download from a server on loopback."""

import re
import socket

import pandas as pd
import pytest

from taskgeom.imaging.series import RoiSeries
from taskgeom.io.results import read_table
from tests.pfc.mirror import ONLY_OFC, mirror
from tests.pfc.standins import write_standins
from tests.workflow.running import jobs, series_of, snakemake, text_of

ONLY_PRESMA = "fmri={omit_rois: [vlPFC, dlPFC, OFC, ACC, V1, HPC, vStr]}"


@pytest.mark.slow
def test_the_authors_layout_gives_the_tables_of_the_nifti_route(finished, tmp_path):
    masks = ["preSMA_L", "preSMA_R"]
    group = {subject: series_of(finished, subject, masks) for subject in ("01", "02", "03")}
    write_standins(tmp_path / "data", group, ["5", "7", "7.3"])
    records = finished / "results/pfc/simulated_records"
    # In a folder, these records count as a user's schedule, whose cells would be balanced.
    fmri = ONLY_PRESMA.replace("{", "{balance_cells: false, ")
    snakemake(tmp_path, "pfc", "--config", f"behaviour={records}", "bold=data", fmri)

    for name in ("decoding", "shattering", "generalisation", "rank"):
        for table in (f"pfc_{name}", f"pfc_{name}_participants"):
            ours, nifti = (
                read_table(f / f"results/tables/{table}.tsv") for f in (tmp_path, finished)
            )
            nifti = nifti.query("roi == 'preSMA'").reset_index(drop=True)
            columns = ours.columns.drop(
                "shuffled_q", errors="ignore"
            )  # it depends on the other ROIs
            pd.testing.assert_frame_equal(ours[columns], nifti[columns], check_exact=True)
    # The authors' preSMA is JuBrain's, so only the picture of it is a stand-in.
    assert "stand-in" in text_of(finished, "pfc_fig2")
    assert "stand-in" not in text_of(tmp_path, "pfc_fig2")
    assert "stand-in" in text_of(tmp_path, "pfc_fig5")
    claims = read_table(tmp_path / "results/pfc_claims.tsv").set_index("id")
    assert claims.loc["shuffled-labels", "verdict"] == "simulated"
    assert "fmri.omit_rois vlPFC dlPFC" in claims.loc["shuffled-labels", "protocol"]


@pytest.mark.slow
def test_published_data_is_downloaded_once_and_a_failed_run_goes_on(
    finished, server, project, real_data, tmp_path
):
    series = series_of(finished, "01", ["OFC_LR"])
    mirror(project, server, real_data, series)
    server.faults["/support"] = [{"status": 429, "headers": {"Retry-After": 3600}}]
    target = "results/pfc/participants/sub-02/series.npz"
    arguments = (target, "--config", "behaviour=published", "bold=published", ONLY_OFC)

    output = snakemake(tmp_path, *arguments, root=project, status=1)
    assert "Downloading the authors' records, 23 files" in output  # one came before any job
    assert "Downloading the authors' BOLD" not in output  # the session marks come first
    assert "limits our requests for another 60 minutes" in output
    server.requests.clear()
    output += snakemake(tmp_path, *arguments, root=project)
    assert "Downloading the authors' BOLD, 3 files" in output
    fetched = [path for path, _ in server.requests if not path.endswith("/")]
    assert (fetched[0], len(fetched)) == ("/support", 1 + 3)  # and no record again
    assert RoiSeries.load(tmp_path / target).lengths == series.lengths
    assert read_table(tmp_path / "results/tables/pfc_participants.tsv")["included"].sum() == 20

    written = [*(tmp_path / "resources").rglob("*"), *(tmp_path / "results").rglob("*")]
    assert sum(path.suffix == ".mat" for path in written) == 24 + 3 + 1
    assert not [path for path in written if path.suffix in (".part", ".zip")]
    logs = [path.read_text() for path in written if path.suffix in (".log", ".tsv", ".txt")]
    assert "Secretname" not in f"{output}{written}{logs}"
    # One more participant is downloaded, and read in the same run.
    more = (*arguments[1:-1], ONLY_OFC.replace("{", "{participants: 4, "))
    fourth = target.replace("02", "05")
    planned = jobs(snakemake(tmp_path, "-n", fourth, *more, root=project))
    assert planned == {"pfc_download_bold": 1, "pfc_read_bold": 1}


@pytest.mark.slow
def test_without_a_network_a_run_that_needs_the_records_ends_before_any_job(project, tmp_path):
    with socket.socket() as closed:  # a port of ours on which nobody listens
        closed.bind(("127.0.0.1", 0))
        sources = project / "resources/sources.yaml"
        address = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        sources.write_text(sources.read_text().replace("https://api.github.com/", address))
        default = ("--config", "behaviour=published")
        output = snakemake(tmp_path, "all", *default, root=project, status=2)
        assert re.search(r"(?s)cannot download.*behaviour=FOLDER.*behaviour=simulated", output)
        assert not [*tmp_path.glob("results/**/*.log")]
        assert "pfc_download_records" in jobs(
            snakemake(tmp_path, "-n", "all", *default, root=project)
        )
        snakemake(tmp_path, "results/tables/cpro_similarity.tsv", *default, root=project)
