"""Imperfect data is analysed with what it has, or refused by name."""

import numpy as np
import pandas as pd
import pytest

from taskgeom.errors import InputError
from taskgeom.imaging.series import RoiSeries
from taskgeom.pfc.behaviour.cohort import select_cohort
from taskgeom.pfc.behaviour.simulated import simulate_participant
from taskgeom.pfc.bold.measures import ANALYSES, analyse
from taskgeom.pfc.bold.scans import Scan, check_fit, describe_sessions, remarks, shuffle_labels

TRIALS = simulate_participant(np.random.default_rng(0)).assign(subject="07", behaviour="simulated")


def scan_of(trials, change=lambda lengths: lengths, simulated=True):
    lengths = change([int(end / 2.78) + 5 for end in trials.groupby("session")["onset_s3"].max()])
    bold = np.random.default_rng(0).normal(size=(sum(lengths), 200))
    return Scan(RoiSeries({"V1_L": bold}, lengths, simulated), trials, 2.78, 6.1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda n: n[:4], "has 5 sessions of behaviour and 4 of BOLD"),
        (lambda n: [n[0], 200, *n[2:]], r"session 2: the BOLD lasts 556 s \(200 volumes"),
        (lambda n: [2 * volumes for volumes in n], "session 1: .*Check fmri.tr"),
    ],
)
def test_bold_of_another_length_is_refused_by_name(change, cause):
    with pytest.raises(InputError, match=f"sub-07.*{cause}"):
        check_fit(scan_of(TRIALS, change))


def test_real_bold_is_never_paired_with_simulated_choices():
    with pytest.raises(InputError, match="sub-07 has real BOLD and simulated choices"):
        check_fit(scan_of(TRIALS, simulated=False))


def test_a_scan_that_stops_a_little_early_passes_and_is_reported():
    scan = scan_of(TRIALS, lambda n: [n[0] - 4, *n[1:]])
    check_fit(scan)
    assert describe_sessions(scan)["clipped_trials"].tolist() == [1, 0, 0, 0, 0]


def test_shuffling_keeps_each_sessions_cells_and_the_timing():
    shuffled = shuffle_labels(TRIALS, np.random.default_rng(0))
    cells = ["session", "goal_type", "goal", "uncertainty"]
    assert shuffled.groupby(cells).size().equals(TRIALS.groupby(cells).size())
    assert shuffled.drop(columns=cells[2:]).equals(TRIALS.drop(columns=cells[2:]))
    assert (shuffled["uncertainty"] == TRIALS["uncertainty"]).mean() == pytest.approx(0.5, abs=0.1)


def test_the_gaps_in_the_real_records_are_reported_and_analysed(real_data, caplog):
    _, trials = select_cohort(real_data / "two-stage/mat", 0.95, 0.5)
    scans = {subject: scan_of(played) for subject, played in trials.groupby("subject")}
    assert remarks(pd.concat(map(describe_sessions, scans.values()))) == [
        "sub-11 has 4 sessions",
        "sub-16 has 3 sessions",
        "session 4 of sub-18 lacks a cell",
        "38 choices timed out, and their trials stay in",
    ]
    rng = np.random.default_rng(0)
    tables = [analyse(a, scans[s], 1, 1.0, rng, ["S2"]) for a in ANALYSES for s in ("16", "18")]
    assert pd.concat(tables)["value"].notna().all()
    assert "Group 4 lacks a cell" in caplog.text
