"""An experiment's training and measures, against study 1 and against planted codes."""

import numpy as np
import pandas as pd
import pytest
import torch

from taskgeom.cpro.dimensionality import measure_dimensionality
from taskgeom.cpro.network import train_together
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.sweeps import Analysis
from taskgeom.cpro.task import encode
from taskgeom.cpro.task import make_trials as cpro_trials
from taskgeom.experiment.figures import draw_experiment_training
from taskgeom.experiment.measures import design_of, measure_network
from taskgeom.experiment.networks import (
    starting_network,
    states_over_training,
    task_of,
    train_network,
)
from taskgeom.experiment.trials import Trials, make_trials
from taskgeom.io.results import read_table, write_table
from taskgeom.networks.rnn import hidden_states
from taskgeom.networks.training import Checkpoint
from taskgeom.regimes.statistics import slopes
from taskgeom.resources import ROOT, read_yaml

DEFAULTS = read_yaml(ROOT / "config/config.yaml")["experiment"]


def example(name):
    return make_trials(f"{ROOT}/examples/{name}.py:{name}", 0)


def trained(trials, checkpoint, **changes):
    settings = DEFAULTS | changes
    network = starting_network(trials, settings, 0.17, 1, 0)
    return network, *train_network(network, "net", trials, settings, 0, checkpoint)


def test_cpro_as_a_function_yields_the_main_runs_numbers(tmp_path):
    checkpoint = Checkpoint(tmp_path / "none.pt", "", 1e9)
    ((theirs, their_curves),) = train_together(
        Recipe(16, epochs=2), [(0.17, 1)], 0, 1, checkpoint, None
    )
    trials, factors = example("cpro"), ["stimulus", "context", "response"]
    settings = {"units": 16, "epochs": 2, "order": "fixed", "checkpoints": []}
    network, weights, curves = trained(trials, checkpoint, **settings)
    assert all(torch.equal(weights[2][name], part) for name, part in theirs.state_dict().items())
    pd.testing.assert_frame_equal(curves, their_curves)

    ours = measure_network(states_over_training(network, weights, trials), trials, factors, False)
    states = hidden_states(theirs, encode(cpro_trials()))
    main = measure_dimensionality(states, cpro_trials(), Analysis(), np.random.default_rng(0))
    both = ours.query("measure == 'dimensionality'").merge(
        main.query("trials == 'all'"), on=["feature", "timepoint"]
    )
    assert len(both) == 40
    np.testing.assert_allclose(both["value_x"], both["value_y"], rtol=1e-9)


def test_a_checkpoint_is_the_network_of_a_shorter_run_and_survives_a_kill(tmp_path):
    trials, saving = example("transitive"), Checkpoint(tmp_path / "state.pt", "", 0)
    options = {"units": 8, "batch_size": 5}
    never = Checkpoint(tmp_path / "none.pt", "", 1e9)
    _, whole, _ = trained(trials, never, epochs=6, checkpoints=[0, 3], **options)
    _, short, _ = trained(trials, saving, epochs=3, checkpoints=[0], **options)
    _, resumed, _ = trained(trials, saving, epochs=6, checkpoints=[0, 3], **options)
    assert [*whole] == [*resumed] == [0, 3, 6]
    for one, other in ((whole[3], short[3]), *((whole[n], resumed[n]) for n in whole)):
        assert all(torch.equal(one[name], other[name]) for name in one)
    assert not torch.equal(whole[0]["readout.weight"], whole[3]["readout.weight"])


def test_a_network_that_diverges_has_no_weights(tmp_path):
    checkpoint = Checkpoint(tmp_path / "none.pt", "", 1e9)
    _, weights, curves = trained(example("transitive"), checkpoint, units=8, learning_rate=1e6)
    assert weights == {}
    assert curves["accuracy"].iloc[-2:].isna().all()


@pytest.mark.parametrize("order", ["shuffled", "fixed"])
def test_every_training_trial_gets_its_turn_and_no_held_out_one(order):
    trials = example("transitive")
    task = task_of(trials, 5, order, 0)
    np.testing.assert_array_equal(task.taught[0], trials.inputs[~trials.held_out])
    assert {*np.ravel([task.batches(epoch) for epoch in range(1, 7)])} == {*range(12)}


def test_a_factor_that_gives_another_away_is_no_context_of_it():
    trials = example("decisions")
    labels = pd.DataFrame(trials.labels.T, columns=trials.columns)
    shapes = {factor: design_of(labels, factor).shape for factor in labels}
    assert shapes["context"] == (2, 36)
    assert shapes["motion"] == (6, 12)
    assert shapes["choice"] == (2, 2)


@pytest.mark.parametrize(("name", "factor"), [("decisions", "motion"), ("transitive", "second")])
def test_ccgp_is_at_chance_before_a_factor_is_shown(name, factor):
    trials = example(name)
    states = hidden_states(starting_network(trials, DEFAULTS, 1.0, 0, 0), trials.inputs[:, :1])
    first = trials._replace(times=trials.times[:1])
    table = measure_network([(0, states)], first, trials.columns.tolist(), False)
    assert table.query("measure == 'ccgp' and feature == @factor")["value"].item() == pytest.approx(
        0.5
    )


@pytest.mark.parametrize("repeats", [1, 10])
def test_planted_codes_are_measured_as_they_are(repeats):
    a, b, _ = np.indices((3, 4, repeats)).reshape(3, -1)
    units = np.eye(20, dtype=np.float32)
    states = np.array([units[a] + units[3 + b], units[4 * a + b], units[b]])
    times = np.array(["additive", "conjunctive", "absent"])
    trials = Trials(states, a, a == 0, times, np.array(["a", "b"]), np.array([a, b]))
    table = measure_network([(0, states)], trials, ["a", "b"], True).query("feature == 'a'")
    value = table.set_index(["timepoint", "measure"])["value"]
    assert value["additive"].tolist() == pytest.approx([2, 1, 1, 1])
    assert value["conjunctive", "parallelism"] == pytest.approx(0)
    assert value["conjunctive", "ccgp"] == pytest.approx(0.5)
    assert value["conjunctive", "decoding"] == pytest.approx(1 if repeats > 1 else 1 / 3)
    assert value["absent"].tolist() == pytest.approx([0, 1 / 3, 0.5, 0])


def test_without_checkpoints_the_one_epoch_shows_as_points_with_their_errors():
    rows = [
        {"feature": feature, "regime": regime, "scale": scale, "mean": mean}
        for feature in ("global", "a")
        for regime, scale, mean in (("rich", 0.01, 2.0), ("lazy", 3.0, 5.0))
    ]
    same = {"measure": "dimensionality", "epoch": 9, "timepoint": "end", "sem": 0.5, "n": 3}
    ax = draw_experiment_training(pd.DataFrame(rows).assign(**same)).axes[0]
    assert {line.get_marker(): line.get_ydata()[0] for line in ax.lines} == {"^": 2, "o": 5}
    bars = [bar.lines[2][0].get_segments()[0][:, 1].tolist() for bar in ax.containers]
    assert bars == [[1.5, 2.5], [4.5, 5.5]]


def within_scales(networks):
    rows = networks.assign(split="test", timepoint="end", feature="global")
    return slopes(rows, rows, {"global": ["global"]}).set_index("scope").loc["within"]


def test_a_scales_only_survivor_leaves_the_slope_and_equal_accuracies_give_none():
    networks = pd.DataFrame({"scale": [1] * 5 + [2] * 5 + [3], "seed": [*range(5)] * 2 + [0]})
    networks[["value", "accuracy"]] = np.random.default_rng(0).random((11, 2))
    assert within_scales(networks)["p"] == pytest.approx(within_scales(networks[:-1])["p"])
    assert np.isnan(within_scales(networks.assign(accuracy=networks["scale"] / 7))["mean"])


def test_names_of_times_that_look_like_numbers_stay_as_they_are(tmp_path):
    write_table(pd.DataFrame({"timepoint": ["1.1", "1.10", "2"]}), tmp_path / "table.tsv")
    assert read_table(tmp_path / "table.tsv")["timepoint"].tolist() == ["1.1", "1.10", "2"]


def test_a_runaway_in_the_very_last_step_is_a_divergence(tmp_path):
    settings = {"units": 8, "epochs": 1, "learning_rate": 1e6, "batch_size": 100_000}
    _, _, curve = trained(example("transitive"), Checkpoint(tmp_path / "a", ""), **settings)
    assert curve["loss"].isna().tolist() == [False, False, True, True]
