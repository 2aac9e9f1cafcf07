"""A table of trials, against the records that hold the same trials."""

import numpy as np
import pandas as pd
import pytest

from taskgeom.pfc.behaviour.simulated import simulate_participant

COLUMNS = ["subject", "session", "uncertainty", "goal", "a1", "s2", "a2", "s3"]


@pytest.fixture(scope="module")
def trials():
    rng = np.random.default_rng(0)
    table = pd.concat(simulate_participant(rng).assign(subject=n) for n in (2, 11))
    return table.assign(a1=table["a1"] + 1, a2=table["a2"] + 1)[COLUMNS].reset_index(drop=True)


@pytest.fixture
def score(taskgeom):
    def run(table, status=0, **options):
        table.to_csv("trials.csv", index=False, **options)
        return taskgeom("behaviour", "trials.csv", status=status)

    return run


def test_the_real_table_scores_as_the_real_records(taskgeom, real_data):
    table, messages = taskgeom("behaviour", real_data / "two-stage/trials.tsv")
    records, _ = taskgeom("behaviour", real_data / "two-stage/mat")
    pd.testing.assert_frame_equal(table, records)
    assert table["subject"].nunique() == 23
    assert "left out sub-01" in messages
    assert "a transition is impossible in this task in 113 of 391 trials" in messages


def test_words_spreadsheets_and_another_order_of_rows_change_no_score(score, trials):
    sides = {1: "Left", 2: "Right"}
    changed = trials.assign(
        subject="sub-" + trials["subject"].map(str),
        trial=trials.groupby(["subject", "session"]).cumcount(),
        session="ses-" + trials["session"].map(str),
        condition="any text",
        goal=trials["goal"].astype(object).replace(-1, "any"),
        a1=trials["a1"].map(sides),
        s2=trials["s2"].astype(float),
    )
    changed = changed.sample(frac=1, random_state=0).rename(columns=str.capitalize)
    changed = changed.rename(columns={"Subject": "Participant ID"})
    found, _ = score(changed, sep=";", decimal=",", encoding="utf-8-sig")
    pd.testing.assert_frame_equal(found, score(trials)[0])


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("a1", 0, "an action is not 1 or 2"),
        ("s3", 1, "a transition is impossible in this task"),
        ("s2", None, "s2 is missing or no whole number"),
        ("goal", "red", "goal is not a number"),
        ("uncertainty", "medium", "the uncertainty is not low or high"),
    ],
)
def test_a_bad_row_leaves_out_its_participant_alone(score, trials, column, value, cause):
    broken = trials.astype(object)
    broken.loc[5, column] = value
    table, messages = score(broken)
    assert set(table["subject"]) == {11}
    assert f"left out sub-02 in trials.csv: {cause} in 1 of" in messages
    assert "from line 7" in messages


def test_a_missing_column_stops_all_and_a_name_is_never_shown(score, trials):
    assert "The nearest is goals" in score(trials.rename(columns={"goal": "goals"}), 2)[1]
    message = score(trials.assign(subject="Secretname"), 2)[1]
    assert "line 2: the subject is not a number" in message
    assert "Secretname" not in message


def test_fit_prints_a_row_per_person_and_model(taskgeom, trials):
    trials.query("session < 3").to_csv("trials.csv", index=False)
    fits, _ = taskgeom("fit", "trials.csv")
    assert [*fits][:4] == ["subject", "model", "log_likelihood", "held_out_log_likelihood"]
    assert fits["model"].tolist() == ["model_based", "model_free", "mixture"] * 2
    held_out = fits.pivot(index="subject", columns="model", values="held_out_log_likelihood")
    assert (held_out["model_based"] > held_out["model_free"]).all()
    assert "absent.csv cannot be read" in taskgeom("fit", "absent.csv", status=2)[1]
