"""The neural claims' criteria accept the paper's pattern, and reject its rivals."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from taskgeom.imaging.rois import default_rois
from taskgeom.pfc.bold.rank import CONDITIONS, rank_anova
from taskgeom.pfc.bold.statistics import (
    behaviour_correlations,
    carriers_against_the_rest,
    group_tests,
    per_participant,
)
from taskgeom.pfc.task import CARRIERS
from taskgeom.report.claims import in_scope
from taskgeom.report.verdicts import judge
from taskgeom.resources import RESOURCES, read_yaml

ROIS = list(default_rois())
FRONTAL, GOAL = ROIS[:3], ROIS[:6]
PAPER = {  # where each target is above chance
    "decoding": {"goal": GOAL, "uncertainty_specific": FRONTAL, "uncertainty_nonspecific": []},
    "shattering": {"goal": GOAL, "uncertainty": FRONTAL, "linear": GOAL, "nonlinear": []},
    "generalisation": {"ccgp": GOAL, "within": GOAL, "parallelism": GOAL},
    "rank": {"specific": ROIS[:4]},
    "shuffled": {"goal": []},
}
CLAIMS = [
    {**claim, "rests_on": []}
    for claim in in_scope(read_yaml(RESOURCES / "claims.yaml"), "pfc")
    if {"bold", "rank"} & set(claim.get("rests_on", []))
]
SKILL = np.linspace(0.5, 1.5, 20)


def planted(table, where):
    """An effect that follows skill, and noise whose mean is zero, so that no test is a fluke."""
    noise = np.random.default_rng(0).normal(0, 0.002, (20, len(table) // 20))
    present = [roi in where.get(target, []) for roi, target in table[["roi", "target"]].to_numpy()]
    return 0.04 * SKILL[table["subject"]] * present + (noise - noise.mean(axis=0)).ravel()


def differing(**changes):
    truth = {name: where | changes.get(name, {}) for name, where in PAPER.items()}
    scores = pd.DataFrame({"subject": range(20), "goal_type": "specific", "uncertainty": "all"})
    scores = scores.assign(optimality=SKILL, versatility=SKILL, consistency=SKILL)
    tables = {}
    for name in ("decoding", "shattering", "generalisation"):
        rows = pd.DataFrame(
            product(range(20), ROIS, truth[name]), columns=["subject", "roi", "target"]
        )
        measure = rows.assign(
            event="S1",
            chance=0.5,
            value=0.5 + planted(rows, truth[name]),
            shuffled=0.5 + planted(rows, truth["shuffled"]),
        )
        tables[f"pfc_{name}"] = group_tests(per_participant(measure))
        if name == "decoding":
            specific = per_participant(measure[measure["target"].isin(CARRIERS)])
            tables["pfc_equal_voxels"] = carriers_against_the_rest(specific)
        else:
            tables[f"pfc_{name}_behaviour"] = behaviour_correlations(measure, scores)
    rows = [(subject, roi, *cell) for subject, roi, cell in product(range(20), ROIS, CONDITIONS)]
    ranks = pd.DataFrame(rows, columns=["subject", "roi", "target", "uncertainty"])
    ranks = ranks.assign(goal_type=ranks["target"], value=planted(ranks, truth["rank"]))
    # The excess decides, whatever the protocol's own rank says.
    tables["pfc_rank_anova"] = rank_anova(
        ranks.assign(excess=ranks["value"], value=-ranks["value"])
    )
    verdicts = judge(CLAIMS, tables, {}, {}).set_index("id")["verdict"]
    assert set(verdicts) <= {"reproduced", "differs"}
    return set(verdicts.index[verdicts == "differs"])


def test_the_papers_pattern_is_reproduced():
    assert (len(CLAIMS), differing()) == (12, set())


@pytest.mark.parametrize(
    ("changes", "claims"),
    [
        (
            {
                "decoding": {"uncertainty_specific": GOAL, "uncertainty_nonspecific": ["OFC"]},
                "shattering": {"nonlinear": GOAL, "uncertainty": GOAL},
                "generalisation": {"ccgp": [], "parallelism": []},
            },
            "uncertainty-decoding uncertainty-needs-a-goal factorised compressed ccgp "
            "ccgp-and-behaviour parallelism",
        ),
        (
            {
                "decoding": {"goal": FRONTAL},
                "shattering": {"goal": GOAL[1:]},
                "rank": {"specific": [], "nonspecific": ROIS},
                "shuffled": {"goal": ["V1"]},
            },
            "goal-decoding factorised separability-and-behaviour effective-rank shuffled-labels",
        ),
        (
            {"decoding": {"goal": ROIS, "uncertainty_specific": ROIS}},
            "uncertainty-decoding voxel-counts",
        ),
    ],
)
def test_another_pattern_fails_just_the_claims_that_it_contradicts(changes, claims):
    assert differing(**changes) == set(claims.split())
