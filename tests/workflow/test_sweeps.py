"""Study 1's sweeps and training routes, through Snakemake."""

import os
import signal
import subprocess
import time

import pytest
import torch

from taskgeom.io.results import read_table
from taskgeom.resources import ROOT
from tests.networks.test_cells import LEAKY
from tests.workflow.running import NETWORKS, command, jobs, snakemake, text_of


def test_main_trains_nothing_for_the_appendix(tmp_path):
    full = {"configfile": ROOT / "config/config.yaml"}
    trained = [jobs(snakemake(tmp_path, "-n", t, **full))["cpro_train"] for t in ("main", "all")]
    assert trained == [50, 500]


def test_the_open_points_train_only_their_short_runs_anew(tmp_path):
    output = snakemake(tmp_path, "-n", "sweeps", configfile=ROOT / "config/open_points.yaml")
    assert jobs(output)["cpro_train"] == 50 + 5 * 15


@pytest.mark.slow
def test_a_users_sweep_shares_networks_and_counts_those_that_diverge(copy):
    # Weights of this scale overflow, so the sweep has no lazy network left.
    sweep = "cpro={sweeps: {mine: {scales: [0.01, 3, 1e38], seeds: 1}}}"
    output = snakemake(copy, "all", "--config", sweep)
    assert jobs(output)["cpro_train"] == 1
    assert "scale 1e+38, seed 0: DIVERGED in epoch 1" in output
    accuracy = read_table(copy / "results/sweeps/mine/tables/cpro_accuracy.tsv")
    held_out = accuracy.query("split == 'test'")
    assert held_out[["n", "diverged"]].to_numpy().tolist() == [[1, 0], [1, 0], [0, 1]]
    notice = "1 of 3 networks diverged"
    assert (
        read_table(copy / "results/sweeps/mine/claims.tsv")["protocol"].str.contains(notice).all()
    )
    for figure in ("fig1", "fig2", "fig3", "fig4"):
        assert notice in " ".join(text_of(copy, figure, "sweeps/mine/").split())


@pytest.mark.slow
def test_an_ensemble_is_one_job_and_gives_the_same_networks(finished, tmp_path):
    table = "results/tables/cpro_accuracy.tsv"
    output = snakemake(tmp_path, table, "--config", "cpro={ensemble: true}")
    assert jobs(output) == {"cpro_train_ensemble_main": 1, "cpro_accuracy": 1}
    # Rich networks, since lazy ones magnify the rounding of single precision.
    for network in ("scale-0.01_seed-0", "scale-0.01_seed-2"):
        ours, alone = (
            torch.load(f / NETWORKS / network / "weights.pt") for f in (tmp_path, finished)
        )
        torch.testing.assert_close(ours, alone, atol=1e-4, rtol=0)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
@pytest.mark.slow
def test_cuda_without_a_gpu_stops_before_any_job(tmp_path):
    output = snakemake(tmp_path, "cpro", "--config", "device=cuda", status=2)
    assert "device: cuda needs a GPU" in output
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_training_shows_progress_and_goes_on_after_a_kill(tmp_path):
    target = f"{NETWORKS}000000/scale-3.0_seed-0/weights.pt"
    arguments = (target, "--nolock", "--config", "cpro={epochs: 2000000, evaluate_every: 1000}")
    terminal = tmp_path / "terminal.txt"
    for awaited in ("min left", "resuming after epoch"):
        with terminal.open("w") as file:
            run = subprocess.Popen(
                command(*arguments), cwd=tmp_path, stderr=file, start_new_session=True
            )
        try:
            deadline = time.monotonic() + 300
            while awaited not in terminal.read_text():
                assert run.poll() is None, terminal.read_text()
                assert time.monotonic() < deadline, terminal.read_text()
                time.sleep(0.2)
        finally:
            os.killpg(run.pid, signal.SIGKILL)
            run.wait()


USERS_NETWORK = (
    "--config",
    "cpro={sweeps: {mine: {network: 'mine.py:Leaky', seeds: 1, epochs: 1}}}",
)


def test_a_faulty_network_stops_the_run_before_any_job(tmp_path):
    (tmp_path / "mine.py").write_text(LEAKY.replace("scaled", "scale"))
    output = snakemake(tmp_path, "all", *USERS_NETWORK, status=2)
    assert "The network mine.py:Leaky: its attribute scaled must list" in output
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_a_users_network_is_named_and_an_edit_retrains_it_alone(copy):
    (copy / "mine.py").write_text(LEAKY)
    snakemake(copy, "all", *USERS_NETWORK)
    notice = "mine.py:Leaky, which is not the paper's network"
    claims = read_table(copy / "results/sweeps/mine/claims.tsv")
    assert claims["protocol"].str.contains(notice).all()
    assert "layer norm" not in text_of(copy, "fig1", "sweeps/mine/")
    (copy / "mine.py").write_text(f"# A comment.\n{LEAKY}")
    assert "Nothing to be done" in snakemake(copy, "-n", "all", *USERS_NETWORK)
    (copy / "mine.py").write_text(LEAKY.replace("0.5", "0.4"))
    assert jobs(snakemake(copy, "-n", "all", *USERS_NETWORK))["cpro_train"] == 2


@pytest.mark.slow
def test_the_controls_take_another_network(tmp_path):
    targets = [f"results/figures/controls_{name}.pdf" for name in ("networks", "decoding")]
    small = "cpro={network: lstm, units: 8, epochs: 1, seeds: 2, ensemble: true}"
    snakemake(tmp_path, *targets, "--config", small, "controls={epochs: 1}")
    assert "lstm, which is not" in " ".join(text_of(tmp_path, "controls_networks").split())
    assert read_table(tmp_path / "results/tables/controls_laziness.tsv")["mean"].notna().all()
