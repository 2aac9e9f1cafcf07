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
    append(project / LIBRARY / "networks/training.py", "# A comment changes nothing.")
    append(project / "workflow/scripts/cpro/train.py", "# Nor does one in a script.")
    # The copy's claims.yaml is another file, so the verdicts are judged again.
    assert planned(copy, root=project) == {"figure": 4, "claims": 1, "report_page": 1}


def test_an_edit_to_an_analysis_reruns_it_and_what_follows(copy, project):
    append(project / LIBRARY / "pfc/rank.py", "EDITED = True")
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
    output = snakemake(copy, "all", *switch, status=2)
    assert "has results from behaviour=simulated bold=simulated" in output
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
