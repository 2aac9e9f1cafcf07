"""The target experiment, from the task in its docs."""

import pytest
import yaml

from taskgeom.experiment.trials import Trials
from taskgeom.io.results import read_table
from tests.docs.pages import blocks
from tests.workflow.running import append, jobs, snakemake

TASK, CONFIG = (blocks("guide/networks", language)[0] for language in ("python", "yaml"))


def write_task(folder, **changes):
    (folder / "match.py").write_text(TASK)
    config = yaml.safe_load(CONFIG)
    config["experiment"] |= {"scales": [0.01, 3], "seeds": 2, "units": 8, "epochs": 2} | changes
    (folder / "match.yaml").write_text(yaml.safe_dump(config))
    return {"configfile": folder / "match.yaml"}


@pytest.mark.slow
def test_the_task_in_the_docs_gets_its_report_and_an_edit_retrains_it(tmp_path):
    assert len(TASK.splitlines()) <= 20
    options = write_task(tmp_path)
    snakemake(tmp_path, "experiment", **options)
    results = tmp_path / "results/experiment"
    page = (results / "report.html").read_text()
    assert "4 of the 4 networks did not learn the task" in page
    assert page.count("<figure") == len([*results.glob("figures/*.pdf")]) == 5
    assert len(read_table(results / "tables/accuracy.tsv")) == 4 * 2
    assert {*read_table(results / "tables/geometry.tsv")["epoch"]} == {0, 2}
    fits, slopes = (
        read_table(results / f"tables/{name}.tsv") for name in ("regressions", "slopes")
    )
    across = slopes.query("scope == 'across'")
    assert fits["p"].tolist() == pytest.approx(across["p"].tolist(), nan_ok=True)
    assert fits["p"].notna().any()
    assert "Within a scale, it is not known" in " ".join(page.split())
    first, second = (Trials.load(results / f"trials/seed-{seed}.npz") for seed in (0, 1))
    assert (first.inputs != second.inputs).all()

    append(tmp_path / "match.py", "# a comment")
    assert "Nothing to be done" in snakemake(tmp_path, "-n", "experiment", **options)
    append(tmp_path / "match.py", "EDITED = True")
    assert jobs(snakemake(tmp_path, "-n", "experiment", **options))["experiment_train"] == 4
    options = write_task(tmp_path, factors=["sample"])
    planned = jobs(snakemake(tmp_path, "-n", "experiment", **options))
    assert planned["experiment_measure"] == 4
    assert "experiment_train" not in planned


def test_a_fault_stops_the_run_before_any_job(tmp_path):
    assert "needs a task" in snakemake(tmp_path, "experiment", status=2)
    output = snakemake(tmp_path, "experiment", status=2, **write_task(tmp_path, factors=["sampel"]))
    assert "The nearest is sample" in output
    assert not (tmp_path / "results/experiment").exists()


def test_cpros_sweeps_follow_a_measure_over_training(tmp_path):
    table = "results/tables/cpro_dimensionality_training.tsv"
    settings = "cpro={checkpoints: [0], seeds: 1, contexts_analysed: held_out}"
    snakemake(tmp_path, table, "--config", settings)
    rows = read_table(tmp_path / table).query("feature == 'global' and trials == 'all'")
    means = rows.pivot(index=["regime", "timepoint"], columns="epoch", values="mean")
    assert means.shape == (20, 2)
    assert (means[0] != means[2]).all()
