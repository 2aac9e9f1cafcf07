from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import stats

from taskgeom.cpro.controls.measures import (
    decoding_with_baselines,
    dimensionality_by_convention,
    inputs_so_far,
    kernel_alignment,
    laziness,
    network_geometry,
)
from taskgeom.cpro.controls.statistics import accuracy_gaps, summarise_curves
from taskgeom.cpro.controls.sweeps import control_sweeps
from taskgeom.cpro.network import SIZES
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.statistics import MODELS
from taskgeom.cpro.sweeps import Analysis
from taskgeom.cpro.task import TIMEPOINTS, encode, make_trials
from taskgeom.regimes.network import initialise
from taskgeom.regimes.statistics import slopes
from taskgeom.resources import ROOT, read_yaml
from tests.plain.designs import plant

TRIALS = make_trials()
HELD_OUT = Analysis(contexts_analysed="held_out", folds=4)


def states_of(*terms, units=40, noise=0.0):
    """The same planted patterns at every timepoint."""
    rng = np.random.default_rng(0)
    patterns = plant(rng, TRIALS, *terms, features=units, effect=1e6) / 1e6
    patterns += noise * rng.standard_normal(patterns.shape)
    return np.broadcast_to(patterns.astype(np.float32), (len(TIMEPOINTS), *patterns.shape))


def decoded(states, untrained):
    table = decoding_with_baselines(states, untrained, TRIALS, HELD_OUT, seed=0)
    return table.set_index(["feature", "trials", "timepoint", "decoder"])["value"].sort_index()


def test_copy_free_folds_remove_memorised_states_and_keep_a_code():
    # One arbitrary pattern per history holds no code for the context.
    memorised, coded = states_of(("context", "stim1"), units=100), states_of(("context",))
    scores = [decoded(states, coded)["context", "all", "Dly1_l"] for states in (memorised, coded)]
    assert scores[0]["random folds"] > 0.7
    assert scores[0]["copy-free"] < 0.4
    assert scores[1]["random folds"] == scores[1]["copy-free"] == 1


def test_baselines_expose_what_the_inputs_give_away_and_not_what_is_computed():
    scores = decoded(states_of(("contingency",)), states_of(("stim2",)))["contingency"]
    early, late = scores["closure", "Dly1_l"], scores["integration", "Dly2_l"]
    assert early["random folds"] == late["random folds"] == early["inputs"] == 1
    assert late["inputs"] < 0.8
    assert late["untrained"] < 0.8


def test_the_inputs_baseline_never_sees_ahead():
    distinct = [len(np.unique(shown, axis=0)) for shown in inputs_so_far(TRIALS[:512])]
    assert distinct == [2] + [2 * 16] * 4 + [2 * 256] * 5


def test_an_offset_lowers_only_the_uncentred_ratios_and_a_lost_dimension_all():
    def ratios(patterns):
        states = np.broadcast_to(patterns.astype(np.float32), (len(TIMEPOINTS), *patterns.shape))
        table = dimensionality_by_convention(states, TRIALS[::16])
        at_response = table.query("feature == 'global' and trials == 'all' and timepoint == 'Resp'")
        return at_response.set_index("convention")["value"]

    signs = 2.0 * (np.arange(1024)[:, None] >> np.arange(4) & 1) - 1  # four equal, orthogonal axes
    assert ratios(signs).tolist() == pytest.approx([4] * 4)
    assert ratios(signs * [1, 1, 0, 0]).tolist() == pytest.approx([2] * 4)
    assert ratios(signs * [2, 1, 0, 0]).tolist() == pytest.approx([9 / 5, 25 / 17] * 2)
    assert (ratios(signs + 50) < 1.2).tolist() == [False, False, True, True]


@pytest.mark.parametrize(
    ("terms", "abstract"), [([("sensory",), ("closure",)], True), ([("sensory", "closure")], False)]
)
def test_study_2s_measures_tell_a_networks_planted_geometry(terms, abstract):
    table = network_geometry(states_of(*terms, noise=0.3), TRIALS, 0.01, np.random.default_rng(0))
    scores = table[table["timepoint"] == "Resp"].set_index("target")["value"]
    assert scores["goal"] > 0.95
    assert scores["uncertainty"] > 0.95
    assert (scores["parallelism"] > 0.8) == (scores["nonlinear"] < 0.9) == abstract
    assert (scores["ccgp"] > 0.95) == abstract


def test_kernel_alignment_is_the_cosine_between_centred_gram_matrices():
    x, y = np.random.default_rng(0).normal(3, 1, (2, 30, 5))
    centre = np.eye(30) - 1 / 30
    a, b = (centre @ states @ states.T @ centre for states in (x, y))
    assert kernel_alignment(x, y) == pytest.approx(
        (a * b).sum() / np.sqrt((a**2).sum() * (b**2).sum())
    )


def test_weights_that_only_grow_leave_the_kernel_and_new_ones_do_not():
    before, other = (
        initialise(Recipe(32).training, SIZES, 3, np.random.default_rng(seed)) for seed in (0, 1)
    )
    grown, inputs = deepcopy(before), encode(TRIALS[::61])
    with torch.no_grad():  # layer normalisation undoes this
        for parameter in (*grown.input.parameters(), grown.recurrent.weight):
            parameter *= 3
    same, new = (
        laziness(before, after, inputs).set_index(["measure", "part"])["value"]
        for after in (grown, other)
    )
    assert same["relative"].tolist() == pytest.approx([2, 2, 0])
    assert same["kernel"].min() > 0.999
    assert new["kernel", "Resp"] < 0.7
    with torch.no_grad():
        other.recurrent.weight[0, 0] = np.nan
    assert laziness(before, other, inputs).empty


@pytest.mark.parametrize("slope", [0, -0.05])
def test_a_slope_within_scales_is_found_only_if_it_is_planted(slope):
    rng = np.random.default_rng(0)
    index = pd.MultiIndex.from_product([[1, 2, 3, 4, 5], range(10)], names=["scale", "seed"])
    networks = index.to_frame(index=False)
    deviation = rng.normal(0, 0.3, 50)
    accuracy = 1 - 0.1 * networks["scale"] + slope * deviation + rng.normal(0, 0.005, 50)
    ratios = networks["scale"] + deviation
    dimensionality = pd.concat(
        networks.assign(trials="all", timepoint=timepoint, feature=feature, value=value)
        for timepoint in TIMEPOINTS
        for feature, value in {"global": ratios, "stimulus": 1, "context": 1, "response": 1}.items()
    )
    table = slopes(dimensionality, networks.assign(split="test", accuracy=accuracy), MODELS)
    rows = table.query("timepoint == 'Resp' and feature == 'global'").set_index("scope")
    assert rows.at["across", "high"] < -0.1
    assert rows.at["across", "r_squared_scale"] > 0.95
    assert rows.at["within", "low"] < slope * ratios.std() < rows.at["within", "high"]
    assert (rows.at["within", "high"] < 0) == bool(slope)
    assert table.loc[table["feature"] == "context", "mean"].isna().all()


def test_a_gap_that_one_design_makes_is_told_from_one_that_lasts():
    rng = np.random.default_rng(0)

    def final(gap):
        table = pd.DataFrame({"regime": ["rich"] * 5 + ["lazy"] * 5, "seed": [*range(5)] * 2})
        accuracy = np.repeat([0.5 + gap, 0.5], 5) + rng.normal(0, 0.01, 10)
        return table.assign(split="test", epoch=9, accuracy=accuracy)

    table = accuracy_gaps({"default": final(0.4), "kept": final(0.4), "gone": final(0)})
    gaps = table[table["regime"] == "rich - lazy"].set_index("variant")
    assert gaps["share"].tolist() == pytest.approx([1, 1, 0], abs=0.05)
    assert gaps.at["kept", "share_low"] > 0.8 > gaps.at["gone", "share_high"]


def test_the_variants_change_one_thing_each_and_their_splits_share_no_context():
    config = read_yaml(ROOT / "config/config.yaml")
    recipes = [
        sweep.recipe for sweep in control_sweeps(config["cpro"], config["controls"]).values()
    ]
    default = Recipe.of(config["cpro"])._replace(epochs=config["controls"]["epochs"])
    changes = [sum(a != b for a, b in zip(recipe, default, strict=True)) for recipe in recipes]
    assert changes == [0, 1, 1, 1, 1, 1, 1]
    assert len({context for recipe in recipes for context in recipe.held_out}) == 16


def test_differences_between_regimes_are_paired_by_seed():
    rich, lazy = np.random.default_rng(0).normal(size=(2, 6))
    networks = pd.concat(
        pd.DataFrame({"seed": range(6), "value": values}).assign(
            sweep="main", scale=scale, regime=regime, timepoint="Resp"
        )
        for scale, regime, values in ((0.01, "rich", rich), (3, "lazy", lazy))
    )
    row = summarise_curves(networks).query("regime == 'rich - lazy'").iloc[0]
    assert [row["low"], row["high"]] == pytest.approx(
        stats.ttest_rel(rich, lazy).confidence_interval()
    )
