"""What reruns after a change, and what does not."""

import os
import shutil

import pytest

from taskgeom.io.results import read_table
from tests.workflow.running import append, jobs, snakemake

LIBRARY = "workflow/taskgeom"


def planned(folder, *arguments, **options):
    output = snakemake(folder, "-n", "all", *arguments, **options)
    return {rule: count for rule, count in jobs(output).items() if rule != "all"}


def test_an_edit_to_a_figure_redraws_only_those_of_its_module(copy, project):
    append(project / LIBRARY / "cpro/figures/main.py", "EDITED = True")
    append(project / LIBRARY / "cpro/measures.py", "# A comment changes nothing.")
    append(project / "workflow/scripts/cpro/measure.py", "# Nor does one in a script.")
    # The copy's claims.yaml is another file, so the verdicts are judged again.
    assert planned(copy, root=project) == {"figure": 4, "claims": 1, "report_page": 1}


def test_an_edit_to_an_analysis_reruns_it_and_what_follows(copy, project):
    append(project / LIBRARY / "pfc/bold/rank.py", "EDITED = True")
    follows = dict.fromkeys(["pfc_rank_group", "figure", "claims", "report_page"], 1)
    assert planned(copy, root=project) == {"pfc_rank": 3, **follows}


@pytest.mark.parametrize(
    ("setting", "first"),
    [
        ("fmri={equalise_rank: all_conditions}", {"pfc_rank": 3, "pfc_rank_group": 1}),
        ("twostage={agents: 11}", {"pfc_agents": 2, "pfc_players": 1}),
    ],
)
def test_a_setting_reruns_what_reads_it(copy, setting, first):
    follows = dict.fromkeys(["figure", "claims", "report_page"], 1)
    assert planned(copy, "--config", setting) == first | follows


def test_a_setting_counts_even_if_another_has_its_value(copy):
    """Snakemake compares a job's params as a set, without their names."""
    target = "results/pfc/participants/sub-01/decoding.tsv"
    snakemake(copy, "--touch", target, "--config", "fmri={rounds: 1, shuffled_rounds: 2}")
    swapped = jobs(
        snakemake(copy, "-n", target, "--config", "fmri={rounds: 2, shuffled_rounds: 1}")
    )
    assert swapped == {"pfc_decode": 1}


def test_networks_are_trained_again_for_a_new_version_of_training_alone(copy, project):
    append(project / LIBRARY / "networks/training.py", "EDITED = True")
    assert "cpro_train" not in planned(copy, root=project)
    append(project / LIBRARY / "cpro/recipe.py", "TRAINING_VERSION += 1")
    assert planned(copy, root=project)["cpro_train"] == len([*copy.rglob("weights.pt")])


@pytest.mark.slow
def test_tables_of_real_and_of_simulated_people_make_no_figure(copy):
    table = copy / "results/tables/pfc_scores.tsv"
    table.write_text(table.read_text().replace("simulated", "real"))
    target = "results/figures/pfc_fig1.pdf"
    output = snakemake(copy, target, "--force", "--allowed-rules", "figure", status=1)
    assert "comes from simulated participants, and pfc_scores from real" in output
    assert not (copy / target).exists()


@pytest.mark.slow
def test_after_a_switch_of_source_and_back_no_result_mixes_the_two(finished, copy, real_data):
    # Both cohorts have a participant 02 and 03, whose files bear the same names.
    table = "results/tables/pfc_rank_participants.tsv"
    series = "results/pfc/participants/sub-02/series.npz"
    snakemake(copy, table, "--config", f"behaviour={real_data}/two-stage/mat")
    real, simulated = (read_table(folder / table) for folder in (copy, finished))
    assert set(real["subject"] + real["behaviour"]) == {"02real", "03real", "04real"}
    assert not set(real["value"]) & set(simulated["value"])
    assert (copy / series).read_bytes() != (finished / series).read_bytes()
    snakemake(copy, table)
    assert (copy / table).read_bytes() == (finished / table).read_bytes()


def test_a_switch_is_refused_where_snakemake_has_lost_its_history(finished, copy):
    switch = ("--config", f"behaviour={finished}/results/pfc/simulated_records")
    shutil.rmtree(copy / ".snakemake")
    assert "Nothing to be done" in snakemake(copy, "all")
    # Its records of another folder are no help.
    snakemake(copy, "other/tables/cpro_trials.tsv", "--config", "results=other")
    output = snakemake(copy, "all", *switch, status=2)
    assert "has results from simulated behaviour" in output
    assert "set results to another folder" in output


@pytest.mark.slow
def test_a_job_starts_no_more_threads_than_its_rule_declares(project, tmp_path):
    append(
        project / "workflow/scripts/pfc/dichotomies.py",
        """import threadpoolctl, torch
pools = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
print("threads:", {*pools, torch.get_num_threads()}, "of", len(pools) > 1)""",
    )
    many = os.environ | dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "16")
    target = "results/tables/pfc_dichotomies.tsv"
    output = snakemake(tmp_path, target, "--cores", "16", root=project, env=many)
    assert "threads: {1} of True" in output
