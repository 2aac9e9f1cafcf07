"""Two cohorts side by side, and the ROIs at equal sizes."""

import numpy as np
import pandas as pd
import pytest

from taskgeom.imaging.series import RoiSeries
from taskgeom.io.downloads import checksum
from taskgeom.pfc.behaviour.agents import draw_parameters
from taskgeom.pfc.behaviour.cohort import select_cohort
from taskgeom.pfc.behaviour.scores import MEASURES
from taskgeom.pfc.behaviour.simulated import simulate_participant
from taskgeom.pfc.bold.measures import analyse, with_equal_voxels
from taskgeom.pfc.bold.scans import Scan, design_of, event_volumes
from taskgeom.pfc.replication.estimates import KEYS, samples, score_cohort, summarise_samples
from taskgeom.pfc.sources import published_records


@pytest.mark.slow
def test_the_second_cohort_gives_the_reference_figures(real_data):
    folder, rng = real_data / "two-stage-heo/mat", np.random.default_rng(0)
    for row in published_records("replication_records"):
        file = folder / f"sub-{row['subject']}_fmri_info.mat"
        assert (checksum(file), file.stat().st_size) == (row["sha256"], int(row["bytes"]))
    listed, everyone = select_cohort(folder, 1, 0)
    kept = listed.query("same_choice <= 0.95 and optimality >= 0.5")["subject"]
    scores = score_cohort(everyone, draw_parameters(3, rng), 0)
    table = samples({"second": scores}, {"second": everyone[everyone["subject"].isin(kept)]})
    found = summarise_samples(table, rng).set_index(["cohort", *KEYS]).sort_index()
    whole = found.loc["second, nobody excluded"]
    assert whole.loc["correlation", "mean"].tolist() == pytest.approx(
        [0.821, 0.553, 0.786], abs=5e-4
    )
    assert whole.loc["effect", "t"].tolist() == pytest.approx(
        [6.243, 1.590, 1.690, -0.216], abs=5e-4
    )
    assert (set(whole["n"]), set(found.loc["second", "n"])) == ({39}, {len(kept)})
    assert "18" not in set(kept)


def test_a_difference_between_cohorts_is_no_pooled_correlation():
    rng = np.random.default_rng(0)
    rows = [
        ("pooled", source, subject, "level", measure, "specific", offset + rng.normal(), "real")
        for source, offset in (("first", 0), ("second", 10))
        for subject in range(60)
        for measure in MEASURES
    ]
    table = pd.DataFrame(rows, columns=["cohort", "source", "subject", *KEYS, "value", "behaviour"])
    assert (
        summarise_samples(table, rng).query("statistic == 'correlation'")["mean"].abs().max() < 0.3
    )


def test_equal_voxels_remove_a_lead_that_size_gives_and_keep_one_that_signal_gives():
    rng = np.random.default_rng(0)
    trials = simulate_participant(rng).assign(subject="01", behaviour="simulated")
    lengths = (trials.groupby("session")["onset_s3"].max() // 2 + 9).astype(int).tolist()
    code = np.zeros((sum(lengths), 4))
    for volumes in event_volumes(trials, lengths, 2, 0).to_numpy().T[:6]:
        code[volumes, design_of(trials).codes[0]] = 1
    rois = {
        name: effect * code @ rng.choice([-1, 1], (4, n)) + rng.standard_normal((len(code), n))
        for name, n, effect in (
            ("small_L", 20, 0.15),
            ("large_L", 400, 0.15),
            ("strong_L", 400, 0.5),
        )
    }
    scan = Scan(RoiSeries(rois, lengths, True), trials, 2, 0)
    whole, equal = (
        table.query("target == 'goal'").groupby("roi")["value"].mean()
        for table in (analyse("decoding", scan, 1, 1, rng), with_equal_voxels(scan, 2, 1, rng))
    )
    assert whole["large"] - whole["small"] > 0.2
    assert equal["large"] == pytest.approx(equal["small"], abs=0.06)
    assert equal["strong"] - equal["small"] > 0.2
