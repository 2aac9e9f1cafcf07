"""The search over readings: its design, its guard, and its answers where the truth is planted."""

from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from taskgeom.cpro.measures import MEASURES, measure_network
from taskgeom.cpro.readings.choice import claim_shares, closest_settings, list_readings
from taskgeom.cpro.readings.design import analyses_of, crossings, decoded, training_readings
from taskgeom.cpro.readings.figure import ANALYSIS, TRAINING
from taskgeom.cpro.readings.search import judge_analyses
from taskgeom.cpro.sweeps import Analysis
from taskgeom.cpro.task import TIMEPOINTS, encode, make_trials
from taskgeom.io.results import read_table, write_table
from taskgeom.pipeline.config import check_config
from taskgeom.regimes.population import gather
from taskgeom.report.claims import in_scope
from taskgeom.resources import RESOURCES, ROOT, read_yaml

CONFIG, DESIGN = read_yaml(ROOT / "config/config.yaml"), read_yaml(RESOURCES / "readings.yaml")
CPRO, RUNS = CONFIG["cpro"], training_readings(DESIGN)
CLAIMS = in_scope(read_yaml(RESOURCES / "claims.yaml"), "networks")


def test_the_halves_are_dealt_in_turn_and_so_share_each_figure():
    ids = [claim["id"] for claim in CLAIMS]
    assert DESIGN["halves"] == {"choosing": ids[::2], "judging": ids[1::2]}
    first, second = (Counter(claim["figure"][0] for claim in CLAIMS[at::2]) for at in (0, 1))
    assert all(abs(first[figure] - second[figure]) <= 1 for figure in "1234A")


def test_the_design_starts_at_the_defaults_and_leaves_no_setting_out():
    defaults = {key: levels[0] for key, levels in DESIGN["analysis"].items()} | RUNS[0]
    assert defaults == {key: CPRO[key] for key in defaults} | {
        "centre_global": True,
        "contexts_decoded": "all",
    }
    assert DESIGN["analysis"].keys() == {*Analysis._fields, "contexts_decoded"} - {"folds"}
    assert {*ANALYSIS} == {(key, other) for key, (_, other) in DESIGN["analysis"].items()}
    tried = {item for run in RUNS for item in run.items() if item[0] != "held_out"}
    assert {*TRAINING} == {(key, value) for key, value in tried if value != CPRO[key]}


def test_the_short_runs_are_valid_and_tell_their_settings_apart():
    check_config(CONFIG | {"cpro": CPRO | {"sweeps": dict(enumerate(RUNS))}})
    assert len({str(run["held_out"]) for run in RUNS}) == 12
    table = pd.DataFrame(RUNS).drop(columns="held_out").astype(str)
    assert np.linalg.matrix_rank(pd.get_dummies(table, dtype=float)) == 9
    for first, second in combinations(["layer_norm", "second_bias", "first_state"], 2):
        assert (pd.crosstab(table[first], table[second]) > 0).all(axis=None)


def test_each_analysis_gives_what_the_ordinary_measure_gives():
    trials = make_trials()
    noise = np.random.default_rng(0).normal(size=(10, len(trials), 20))
    states = (encode(trials).swapaxes(0, 1) + noise).astype(np.float32)
    analyses = [
        analysis for analysis in analyses_of("decoding", CPRO, DESIGN) if "held" in analysis.suffix
    ][::3]
    table = measure_network(
        "decoding", states, trials, analyses, np.random.default_rng(1), decoded(CLAIMS)
    )
    assert {"stim1", "stimulus", "context", "response", "contingency"} <= set(table["feature"])
    for analysis in analyses:
        ours = table[table["analysis"] == analysis.suffix].drop(columns="analysis")
        alone = MEASURES["decoding"](states, trials, analysis, np.random.default_rng(1))
        assert len(ours.merge(alone)) == len(ours) > 0


SMALL = DESIGN | {
    "analysis": {"contexts_analysed": ["all", "held_out"], "centre_angles": [True, False]},
    "halves": {"choosing": ["small", "lower"], "judging": ["large", "never"]},
}


def claim(name, *checks):
    whole = {"label": "x", "where": {"timepoint": "Resp"}}
    return {"id": name, "figure": "1", "claim": name, "checks": [whole | check for check in checks]}


MEAN, TESTS = {"table": "cpro_angles", "column": "mean"}, {"table": "cpro_angles_tests"}
PLANTED = [
    claim("small", MEAN | {"below": 15}),
    claim(
        "lower",
        TESTS | {"column": "difference", "below": 0},
        TESTS | {"column": "q", "below": 0.05},
    ),
    claim("large", MEAN | {"above": 15}),
    claim("never", MEAN | {"above": 90}),
]


def searched(rich_is_lower, significance):
    """Uncentred angles are small. If rich ones are lower, then by too little for significance."""
    networks = [(scale, seed) for scale in (0.01, 3.0) for seed in (0, 1)]
    rows = pd.DataFrame({"feature": "angle", "trials": "all", "timepoint": TIMEPOINTS})
    lead = -1 if rich_is_lower else 1
    tables = [
        pd.concat(
            rows.assign(
                value=(45 if analysis.centre_angles else 5) + (lead * 3**seed if scale < 1 else 0),
                analysis=analysis.suffix,
            )
            for analysis in analyses_of("angles", CPRO, SMALL)
        )
        for scale, seed in networks
    ]
    measures = {"angles": gather("main", networks, tables)}
    return judge_analyses(PLANTED, measures, {}, CPRO, SMALL, significance)


@pytest.fixture(scope="module")
def readings():
    runs = {"main": searched(True, True), "1": searched(False, False), "2": searched(True, False)}
    return list_readings(runs, CPRO, SMALL)


def test_the_closest_reading_is_chosen_on_one_half_with_the_fewest_changes(readings):
    assert len(readings) == 3 * len(crossings(SMALL["analysis"]))
    expected = RUNS[1] | {"contexts_analysed": "all", "centre_angles": False}
    assert closest_settings(readings, SMALL) == expected
    assert readings.query("closest")[["choosing", "judging"]].to_numpy().tolist() == [[2, 0]]


def test_each_claim_gets_its_share_and_the_setting_that_it_needs(readings):
    table = claim_shares(readings, PLANTED, SMALL).set_index("id").fillna("")
    assert table.loc[:, "holds_under":].T.to_dict("list") == {
        "small": ["another analysis", 0.5, 0.5, 2, "centre_angles: false"],
        "lower": ["short runs only", 0, 0.5, 1, ""],
        "large": ["the default", 0.5, 0.5, 2, "centre_angles: false"],
        "never": ["none", 0, 0, 0, ""],
    }


def test_the_settings_in_the_table_read_back_as_the_config_has_them(readings, tmp_path):
    write_table(readings[readings["run"] != "main"], tmp_path / "readings.tsv")
    table = read_table(tmp_path / "readings.tsv")
    assert table["second_bias"].dtype == bool
    assert table["run"].unique().tolist() == ["short 1", "short 2"]
