"""The authors' records, against an independent table of them and the published statistics."""

import io
import shutil

import numpy as np
import pandas as pd
import pytest

from taskgeom.cli import main
from taskgeom.errors import InputError
from taskgeom.pfc.behaviour.agents import MODELS, draw_parameters, simulate_agents
from taskgeom.pfc.behaviour.cohort import select_cohort
from taskgeom.pfc.behaviour.records import ONSETS, read_record
from taskgeom.pfc.behaviour.scores import score_participants, under_specific_goals
from taskgeom.pfc.behaviour.statistics import measure_correlations, uncertainty_effects
from taskgeom.pfc.sources import find_records


@pytest.fixture(scope="module")
def folder(real_data):
    return real_data / "two-stage/mat"


@pytest.fixture(scope="module")
def cohort(folder):
    return select_cohort(folder, max_same_choice=0.95, min_optimality=0.5)


def test_the_reader_agrees_with_the_table(real_data, folder):
    ours = pd.concat(read_record(record) for record in find_records(folder)[1:])
    table = pd.read_csv(real_data / "two-stage/trials.tsv", sep="\t").query("subject > 1")
    table[["a1", "a2"]] -= 1
    columns = ["subject", "session", "block", "goal", "a1", "s2", "a2", "s3", "reward"]
    columns += ["timeout1", "timeout2", *ONSETS]
    np.testing.assert_allclose(ours[columns].astype(float), table[columns], atol=1e-4)


def test_the_two_rules_leave_the_papers_twenty(cohort):
    participants, trials = cohort
    assert participants.query("not included").set_index("subject")["reason"].to_dict() == {
        "01": "outside the authors' cohort",
        "20": "outside the authors' cohort",
        "21": "nearly always the same first choice",
        "22": "optimality too low under specific goals",
    }
    sessions = trials.groupby(["subject", "session"]).ngroups
    assert (trials["subject"].nunique(), sessions, len(trials)) == (20, 97, 7614)


def test_the_published_statistics_come_back_to_three_decimals(cohort):
    scores = score_participants(cohort[1])
    effects = uncertainty_effects(scores).set_index(["measure", "goal_type"])
    effects = effects[["low", "high", "t"]].round(3)
    assert effects.loc["optimality", "specific"].tolist() == [0.919, 0.910, 0.887]
    assert effects.loc["optimality", "nonspecific"].tolist() == [0.850, 0.619, 5.975]
    assert effects.loc["consistency", "specific"].tolist() == [0.867, 0.859, 0.891]
    assert effects.loc["consistency", "nonspecific"].tolist() == [0.897, 0.847, 5.294]
    correlations = measure_correlations(under_specific_goals(scores).assign(player="people"))
    assert correlations["r"].round(3).tolist() == [0.827, 0.779, 0.541]


def test_only_model_free_agents_trade_versatility_for_consistency(cohort):
    rng = np.random.default_rng(0)
    schedule, parameters = cohort[1].query("subject == '02'"), draw_parameters(500, rng)
    agents = {model: simulate_agents(model, schedule, parameters, rng) for model in MODELS}
    r = {model: a["versatility"].corr(a["consistency"]) for model, a in agents.items()}
    assert r["model-based"] > 0.6
    assert r["model-free"] < -0.9


def test_the_command_scores_every_valid_record(folder, capsys):
    assert main(["behaviour", str(folder)]) == 0
    out, err = capsys.readouterr()
    table = pd.read_csv(io.StringIO(out), sep="\t", dtype={"subject": str})
    assert " ".join(table) == "subject goal_type uncertainty optimality versatility consistency"
    assert table["subject"].value_counts().to_dict() == {f"{n:02d}": 6 for n in range(2, 25)}
    row = table.query("subject == '22' and goal_type == 'specific' and uncertainty == 'all'")
    assert row["optimality"].round(3).item() == 0.498
    assert "sub-01" in err
    assert "transition is impossible" in err


def test_files_named_after_people_are_known_by_checksum(folder, tmp_path, capsys):
    for source, name in [("01_fmri", "Secretname"), ("07_fmri", "Hiddenname"), ("07_pre", "Other")]:
        shutil.copy(folder / f"sub-{source}_info.mat", tmp_path / f"{name}.mat")
    assert main(["behaviour", str(tmp_path)]) == 0
    out, err = capsys.readouterr()
    assert {line.split("\t")[0] for line in out.splitlines()} == {"subject", "07"}
    assert "sub-01" in err
    assert "Secretname" not in err + repr(find_records(tmp_path))


def test_the_authors_other_files_are_passed_over_unless_a_record_is_missing(folder, tmp_path):
    ours = shutil.copytree(folder, tmp_path / "records", copy_function=shutil.copyfile)
    ours.chmod(0o700)
    (ours / "SBJ_Secretname_fit.mat").write_bytes(bytes(21 * 2**20))
    (ours / "test_fmri_info.mat").write_bytes(b"a trial run")
    assert len(find_records(ours)) == 24
    (ours / "sub-07_fmri_info.mat").unlink()
    with pytest.raises(InputError, match="is not one of the authors' records"):
        find_records(ours)


def test_all_of_a_second_cohort_is_read_though_some_records_mark_their_blocks(real_data):
    trials = pd.concat(map(read_record, find_records(real_data / "two-stage-heo/mat")))
    assert (trials["subject"].nunique(), len(trials)) == (39, 12_728)
    assert trials[["timeout1", "timeout2"]].sum(axis=None) == 194
    scores = under_specific_goals(score_participants(trials))
    assert round(scores["versatility"].corr(scores["optimality"]), 3) == 0.786
