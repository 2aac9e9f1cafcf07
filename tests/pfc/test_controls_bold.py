import numpy as np
import pandas as pd
import pytest

from taskgeom.imaging.series import RoiSeries
from taskgeom.pfc.bold.scans import Scan, design_of, labellings
from taskgeom.pfc.controls.bold import (
    confound_codes,
    control_group,
    control_scan,
    equivalences,
    label_confounds,
    permutation_tests,
    shared_volumes,
)
from taskgeom.pfc.task import COINS, EVENTS, LIKELY
from tests.plain.designs import plant

ONSETS = list(dict.fromkeys(column for column, _ in EVENTS.values()))
SESSIONS, BLOCKS, LENGTH, VOXELS = 3, 8, 9, 12


def schedule(rng, subject="01"):
    """Blocks of one uncertainty and goal type. All events of a trial fall in its own volume."""
    kinds = [(level, kind) for level in LIKELY for kind in ("specific",) * 3 + ("nonspecific",)]
    rows = []
    for session in range(1, SESSIONS + 1):
        for block, k in enumerate(rng.permutation(BLOCKS)):
            level, kind = kinds[k]
            for goal in rng.permutation([*COINS] * (LENGTH // 3)):
                rows.append((session, block, level, kind, goal if kind == "specific" else "any"))
    trials = pd.DataFrame(rows, columns=["session", "block", "uncertainty", "goal_type", "goal"])
    choices = {name: rng.integers(2, size=len(rows)) for name in ("a1", "a2", "s2", "s3", "reward")}
    onsets = dict.fromkeys(ONSETS, trials.groupby("session").cumcount() + 0.5)
    return trials.assign(subject=subject, behaviour="simulated", **choices, **onsets)


def group(control, *terms, people=6, effect=0.6, change=None, permutations=19):
    """Plant a pattern per level of each term, a tuple of columns, in each person's one mask."""
    rng, tables = np.random.default_rng(0), []
    for subject in range(people):
        trials = schedule(rng, str(subject))
        trials = change(trials, rng) if change else trials
        bold = plant(rng, trials, *terms, features=VOXELS, effect=effect).astype(np.float32)
        series = RoiSeries({"A_L": bold}, [BLOCKS * LENGTH] * SESSIONS, simulated=True)
        tables.append(control_scan(control, Scan(series, trials, 1, 0), permutations, 2, 0.01, rng))
    participants = pd.concat(tables)
    return control_group(control, participants, rng), participants


@pytest.mark.parametrize("known_blocks", [True, False])
def test_the_block_null_keeps_blocks_whole_and_labels_in_their_stratum(known_blocks):
    trials = schedule(np.random.default_rng(1))
    given = trials if known_blocks else trials.assign(block=np.nan)
    true, whole = design_of(trials).codes, {}
    for null in ("trials", "blocks"):
        codes = labellings(given, null, 20, np.random.default_rng(2))
        assert (np.sort(codes[0]) == np.sort(true[0])).all()
        assert ((codes[0] < 0) == (trials["goal_type"] == "nonspecific").to_numpy()).all()
        assert (codes[1] != true[1]).any(axis=1).all()
        whole[null] = (np.ptp(codes[1].reshape(20, -1, LENGTH), axis=2) == 0).all()
    assert whole == {"trials": False, "blocks": True}


@pytest.mark.slow
def test_noise_that_blocks_share_fools_the_trial_null_only():
    _, draws = group("nulls", ("session", "block"), people=30, effect=1.5)
    specific = draws[draws["target"] == "uncertainty_specific"]
    wide = specific.pivot(index=["null", "subject"], columns="draw", values="value")
    # A valid null is as wide as the true labels' scores vary between people, who have no effect.
    widths = wide.iloc[:, 1:].std(axis=1).groupby("null").mean() / wide[0]["blocks"].std()
    assert widths["trials"] < 0.6
    assert 0.75 < widths["blocks"] < 1.33


def test_a_planted_code_survives_the_block_null():
    table, _ = group("nulls", ("uncertainty",))  # only if draw 0 has the true labels
    rows = table[table["null"] == "blocks"].set_index("target")
    assert rows.at["uncertainty_specific", "p"] < 0.001 < rows.at["goal", "p"]
    assert rows.at["uncertainty_specific", "prevalence_low"] > 0.3 > rows.at["goal", "prevalence"]


@pytest.mark.parametrize(("carriers", "most"), [(6, False), (20, True)])
def test_a_minority_passes_the_t_test_and_not_prevalence(carriers, most):
    rng = np.random.default_rng(0)
    scores = rng.normal(0.5, 0.01, (20, 100))
    scores[:carriers, 0] += 0.1
    draws = pd.DataFrame(scores).rename_axis(index="subject", columns="draw").stack()
    draws = draws.reset_index(name="value").assign(roi="A", target="goal", null="b", chance=0.5)
    (row,) = permutation_tests(draws, rng).itertuples()
    assert row.t_p < 0.05
    assert row.low < 0.1 * carriers / 20 < row.high
    assert (row.prevalence_low > 0.5) == most


def test_the_interval_covers_the_populations_effect_when_people_differ():
    rng, groups = np.random.default_rng(0), 200
    scores = rng.normal(0.5, 0.02, (groups, 12, 10))
    scores[..., 0] += rng.normal(0.05, 0.04, (groups, 12))
    index = pd.MultiIndex.from_product(map(range, scores.shape), names=["roi", "subject", "draw"])
    draws = pd.Series(scores.ravel(), index).reset_index(name="value")
    table = permutation_tests(draws.assign(target="goal", null="b", chance=0.5), rng)
    assert 0.91 < table.eval("low < 0.05 < high").mean() < 0.99


@pytest.mark.parametrize(
    ("terms", "beyond_goal", "mixed"),
    [
        ([("goal",)], False, False),
        ([("goal",), ("uncertainty",)], True, False),
        ([("goal", "uncertainty")], True, True),
    ],
)
def test_surrogates_and_the_interaction_name_the_planted_code(terms, beyond_goal, mixed):
    table = group("codes", *terms, effect=1)[0].set_index(["target", "source"])
    assert table.loc[("linear", "data"), "low"] > 0.05  # so the profile alone would not tell
    assert (table.loc[("linear", "data - goal only"), "mean"] > 0.02) == beyond_goal
    assert (table.loc[("nonlinear", "data - additive"), "mean"] > 0.02) == mixed
    assert (table.loc[("interaction", "data"), "mean"] > 0.1) == mixed
    cosine, ceiling = (table.loc[(name, "data"), "mean"] for name in ("parallelism", "ceiling"))
    assert ceiling < 0.95
    assert (cosine / ceiling < 0.9) == mixed


def follow_goal(trials, rng):
    """Make the first action mostly say whether the goal is the first coin."""
    first = (trials["goal"] == next(iter(COINS))) ^ (rng.random(len(trials)) < 0.2)
    return trials.assign(a1=first.astype(int))


@pytest.mark.parametrize(("coded", "remains"), [("a1", False), ("goal", True)])
def test_balancing_removes_a_code_for_the_action_and_keeps_one_for_the_goal(coded, remains):
    table, _ = group("audit", (coded,), effect=1, change=follow_goal)
    rows = table.query("target == 'goal' and confound == 'actions'").set_index("sample")
    assert rows.at["thinned", "low"] > 0.03
    assert rows.at["balanced", "share"] == pytest.approx(float(remains), abs=0.25)


def test_balancing_on_what_both_labels_cause_makes_no_code_of_the_other():
    def caused(trials, rng):
        either = (trials["goal"] == next(iter(COINS))) | (trials["uncertainty"] == "low")
        return trials.assign(s2=either.astype(int), s3=0)

    table, _ = group("audit", ("goal",), people=16, effect=1, change=caused)
    rows = table.query("target == 'uncertainty' and confound == 'states'").set_index("sample")
    assert rows.at["balanced", "mean"] == pytest.approx(0, abs=0.06)  # about 3 SE


def test_only_a_confound_that_follows_the_label_predicts_it():
    rng = np.random.default_rng(0)
    trials = pd.concat(follow_goal(schedule(rng, str(s)), rng) for s in range(8))
    table = label_confounds(trials).query("measure == 'predictability' and target == 'goal'")
    means = table.set_index("confound")["mean"]
    # The first coin is guessed at 0.8, and each of the others at 0.65.
    assert means[["actions", "reward"]].tolist() == pytest.approx([0.7, 0.5], abs=0.03)
    assert "reward" not in confound_codes(trials.assign(reward=np.nan))


def test_events_share_a_volume_if_they_fall_in_one_repetition():
    trials = pd.concat(schedule(np.random.default_rng(0), subject) for subject in "ab")
    shares = shared_volumes(trials, tr=1, lag=0).set_index("events")["mean"]
    assert shares.tolist() == [1, 1, 1, 1, 0]
    assert shares.index[-1] == "S3 and fix'"


@pytest.mark.parametrize(
    ("ratio", "noise", "equivalent"), [(1, 0.005, True), (0.5, 0.005, False), (1, 0.1, False)]
)
def test_equivalence_needs_more_than_a_difference_that_is_not_significant(ratio, noise, equivalent):
    rng = np.random.default_rng(0)
    sizes = {"goal": 1, "within": 1, "ceiling": 1, "ccgp": ratio, "parallelism": ratio}
    table = pd.DataFrame(
        {"roi": "A", "target": name, "subject": s, "value": rng.normal(0.5 + 0.05 * size, noise)}
        for name, size in sizes.items()
        for s in range(20)
    )
    assert ((equivalences(table.assign(chance=0.5))["p"] < 0.05) == equivalent).all()
