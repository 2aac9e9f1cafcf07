import pytest

from taskgeom.cpro.batches import batches_by_seed
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.sweeps import MEASURES, Analysis, new_networks, resolve_sweeps
from taskgeom.resources import RESOURCES, ROOT, read_yaml

CPRO = read_yaml(ROOT / "config/config.yaml")["cpro"]
PROTOCOL = read_yaml(RESOURCES / "claims.yaml")["sweeps"]
SPLIT = read_yaml(ROOT / "config/open_points.yaml")["cpro"]["sweeps"]["short_split"]["held_out"]
OTHER = {
    "network": "gru",
    "training_contexts": 8,
    "units": 64,
    "optimiser": "adam",
    "learning_rate": 0.010000001,
    "epochs": 5,
    "context": "first",
    "input_weights": "gaussian",
    "stimulus_order": "shuffled",
    "held_out": SPLIT,
    "contexts_analysed": "held_out",
    "centre_ratio": False,
    "square_ratio": True,
    "centre_contingency": True,
    "stimulus_at_rule": "left_out",
    "folds": 5,
    "decoding_targets": "features",
    "classifier": "euclidean",
    "centre_angles": False,
    "layer_norm": "plain",
    "second_bias": True,
    "first_state": "random",
    "centre_global": False,
    "fold_order": "consecutive",
    "centre_rsa": True,
}


def with_sweep(**changes):
    return resolve_sweeps({**CPRO, "sweeps": {"mine": changes}})


def files(sweep):
    return [sweep.recipe.name, *(Analysis.of(sweep.settings, m).suffix for m in MEASURES)]


def test_the_default_sweeps_are_the_full_protocol():
    sweeps = resolve_sweeps(CPRO)
    assert {name: sweep.departures(PROTOCOL) for name, sweep in sweeps.items()} == {
        name: [] for name in PROTOCOL
    }
    assert files(sweeps["main"]) == ["units-128_sgd-0.01_epochs-1000", *[""] * len(MEASURES)]


@pytest.mark.parametrize("key", Recipe._fields + Analysis._fields)
def test_every_setting_gets_its_own_files_and_is_a_departure(key):
    main, mine = with_sweep(**{key: OTHER[key]}).values()
    assert files(main) != files(mine)
    assert (main.recipe == mine.recipe) == (key in Analysis._fields)
    (departure,) = mine.departures(PROTOCOL)
    assert key in departure


def test_the_contexts_that_are_decoded_can_differ_from_those_analysed():
    _, mine = with_sweep(contexts_analysed="held_out", contexts_decoded="all").values()
    chosen = [Analysis.of(mine.settings, m).contexts_analysed for m in ("decoding", "angles")]
    assert chosen == ["all", "held_out"]


def test_a_setting_that_repeats_the_one_it_follows_changes_nothing():
    main, mine = with_sweep(centre_global=True, contexts_decoded="all").values()
    assert (files(mine), mine.departures(PROTOCOL)) == (files(main), [])


@pytest.mark.parametrize(("given", "centred"), [("like_features", False), (True, True)])
def test_the_global_ratio_is_centred_like_the_features_unless_it_is_set(given, centred):
    _, mine = with_sweep(centre_ratio=False, centre_global=given).values()
    assert Analysis.of(mine.settings, "dimensionality").centres("global") == centred
    assert len(mine.departures(PROTOCOL)) == (2 if centred else 1)


def test_each_network_and_measure_is_in_one_batch():
    sweeps = with_sweep(scales=[0.01, 9.0], seeds=2, square_ratio=True).values()
    tables = {"cpro_regressions", "cpro_dimensionality", "cpro_rsa", "mine/cpro_dimensionality"}
    batches = batches_by_seed(sweeps, tables)
    assert [len(batches[name]) for name in ("main_0", "main_9", "appendix_1")] == [5, 5, 1]
    files = [
        [measure + analysis.suffix for measure, analysis in member.analyses]
        for member in batches["main_0"] + batches["appendix_0"]
    ]
    assert files == [
        ["dimensionality", "rsa", "dimensionality_square_ratio-true"],
        *[["dimensionality"]] * 3,
        ["dimensionality", "rsa"],
        ["dimensionality_square_ratio-true"],
    ]


def test_sweeps_share_the_networks_that_they_have_in_common():
    sweeps = with_sweep(scales=[5.0, 3.0], seeds=11, held_out=CPRO["held_out"][::-1], folds=2)
    assert [len(networks) for _, networks in new_networks(sweeps.values())] == [50, 22 - 10]
    assert sweeps["mine"].networks(ends=True)[0] == (3.0, 0)
