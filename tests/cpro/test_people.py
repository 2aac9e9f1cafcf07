"""People's events, and the scores that people and networks share."""

import hashlib
import tarfile

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.stats import ttest_1samp

from taskgeom.cpro.network import starting_network
from taskgeom.cpro.people.download import download_events
from taskgeom.cpro.people.events import find_events, read_people
from taskgeom.cpro.people.networks import decisions, learning_order, play
from taskgeom.cpro.people.scores import EASIEST_FIRST, outcomes, score, score_people
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import make_trials
from taskgeom.errors import InputError
from taskgeom.resources import RESOURCES, read_yaml
from tests.cpro.events import make_events, write_events
from tests.io.server import zipped


def by_name(scores):
    return scores.groupby(["measure", "part"])["value"].mean()


def test_planted_behaviour_comes_back(tmp_path):
    found = by_name(score_people(read_people(find_events(write_events(tmp_path)))))
    assert found["agreement", "all"] == 1
    assert set(found["benefit"]) == set(found["benefit_same_answer"]) == {400}
    assert found["accuracy"][["AND", "OR", "NOR", "NAND"]].tolist() == [1, 1, 1, 0.5]
    assert found["wrong_hand", "all"] == 0.25
    assert found["practice", "3"] == pytest.approx(1 - 8 / 61)


def test_an_odd_row_costs_that_row_and_a_later_run_is_not_new(tmp_path, caplog):
    events = make_events(0)
    events.loc[1, "stimulus2_pitch"], events.loc[2, "motor_response"] = "loud", "no_response"
    (tmp_path / "sub-a").mkdir()
    for run, rows in ((2, events), (10, events[:200]), (11, events[:1])):
        path = tmp_path / f"sub-a/sub-a_task-cpro_run-{run}_events.tsv"
        rows.to_csv(path, sep=";", index=False, encoding="utf-16")
    trials = read_people(find_events(tmp_path))
    assert "line 3: stimulus2_pitch is none of high, low" in caplog.text
    assert "run-11_events.tsv has no row" in caplog.text
    assert trials.groupby("run")["new"].agg(["size", "any"]).to_numpy().tolist() == [
        [255, True],
        [198, False],
    ]
    assert (outcomes(trials)[0], np.isnan(trials["time"][0])) == ("No Response", True)


def test_a_folder_without_events_says_what_to_do(tmp_path):
    (tmp_path / "events.tar.gz").touch()
    with pytest.raises(InputError, match=r"Unpack events\.tar\.gz there"):
        find_events(tmp_path)


def test_a_decision_is_made_when_the_bound_is_reached_for_good():
    first = np.array([[0.5, 0.95, 0.5, 0.95, 0.95], [0.05] * 5, [0.95, 0.95, 0.95, 0.95, 0.6]]).T
    chosen, time = decisions(np.stack([first, 1 - first], axis=-1))
    assert (chosen.tolist(), time.tolist()) == ([0, 1, 0], [3, 0, 4])


def test_a_bias_towards_the_likelier_answer_is_no_benefit_once_the_answer_is_held():
    trials = make_trials()
    likelier = trials["contingency"] == trials["logic"].isin(["NAND", "OR"])
    biased = trials.assign(chosen=trials["response"], time=np.where(likelier, 0, 6), new=True)
    found = by_name(score(biased))
    assert (found["benefit", "mean"], found["benefit_same_answer", "mean"]) == (3, 0)


def test_a_network_that_always_presses_one_finger_decides_at_once():
    network = starting_network(Recipe(8), 1.0, 0, 0)
    with torch.no_grad():
        network.readout.bias[2] = 1000
    trials = play(network, Recipe(8))
    assert (set(trials["time"]), set(trials["chosen"])) == ({0}, {2})
    assert by_name(score(trials))["wrong_hand", "all"] == pytest.approx(2 / 2.5)


def test_the_rule_that_is_learnt_first_has_the_largest_area():
    rows = [
        (epoch, rule, epoch > at)
        for epoch in range(5)
        for at, rule in enumerate(EASIEST_FIRST[::-1])
    ]
    found = by_name(learning_order(pd.DataFrame(rows, columns=["epoch", "split", "accuracy"])))
    assert found["learning"][["AND - NAND", "order"]].tolist() == pytest.approx([-0.75, -1])


@pytest.mark.parametrize("changed", [False, True])
def test_the_download_keeps_checked_events_and_nothing_else(server, tmp_path, changed):
    files = find_events(write_events(tmp_path / "source"))
    sums = "".join(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)
    members = {
        f"top/{f.relative_to(tmp_path / 'source')}": f.read_bytes() + b" " * changed for f in files
    }
    server.files["/a.zip"] = zipped({**members, "top/task-cpro_bold.json": b"a name"})
    digest, folder = hashlib.sha256(sums.encode()).hexdigest(), tmp_path / "got/people"
    source = {"archive": f"{server.url}/a.zip", "files": 3, "sha256": digest}
    if changed:
        with pytest.raises(InputError, match="wrong checksum"):
            download_events(source, folder)
    else:
        assert download_events(source, folder) == download_events(source, folder)
    kept = sorted(path.name for path in folder.parent.rglob("*") if path.is_file())
    assert kept == ([] if changed else [file.name for file in files])
    assert len(server.requests) == 1


@pytest.mark.slow
def test_the_96_people_give_the_reference_figures(real_data, tmp_path):
    with tarfile.open(real_data / "cpro-behaviour/events.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    # With the right checksum, nothing is fetched.
    source = read_yaml(RESOURCES / "sources.yaml")["people"] | {"archive": None}
    trials = read_people(download_events(source, tmp_path))
    differ = trials[outcomes(trials) != trials["logged"]]
    assert (len(trials), differ["logged"].tolist()) == (36_864, ["No Response"] * 5)
    trials = trials.assign(chosen=trials["chosen"].drop(differ.index))
    correct = outcomes(trials) == "Correct"
    assert correct.groupby(trials["logic"]).mean()[EASIEST_FIRST].tolist() == pytest.approx(
        [0.9337, 0.9128, 0.8355, 0.7489], abs=5e-5
    )
    scores = score_people(trials)
    assert by_name(scores)["practice", "4"] == pytest.approx(0.8431, abs=5e-5)
    benefit = scores.query("measure == 'benefit' and part == 'all'")["value"]
    assert (benefit.mean(), (benefit > 0).sum()) == (pytest.approx(1919 - 1480, abs=1), 90)
    assert ttest_1samp(benefit, 0).statistic == pytest.approx(15.6, abs=0.05)
