import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from taskgeom.cpro.network import SIZES, held_out_accuracy, starting_network
from taskgeom.cpro.recipe import Recipe
from taskgeom.networks.rnn import hidden_states
from taskgeom.regimes.network import initialise
from tests.plain.network import training_set


@pytest.mark.parametrize(("scale", "sd"), [(0.01, 0.0009), (0.17, 0.015), (3.0, 0.2652)])
def test_initial_weights_have_the_published_spread(scale, sd):
    network = initialise(Recipe(128).training, SIZES, scale, np.random.default_rng(0))
    assert network.recurrent.weight.std().item() == pytest.approx(sd, rel=0.04)


def test_one_seed_gives_networks_that_differ_in_scale_alone():
    rich, lazy = (
        initialise(Recipe(16).training, SIZES, scale, np.random.default_rng(4))
        for scale in (0.01, 3.0)
    )
    assert torch.equal(rich.input.weight, lazy.input.weight)
    assert torch.allclose(300 * rich.recurrent.weight, lazy.recurrent.weight)


@pytest.mark.parametrize(
    ("kind", "like"),
    [
        ("linear", lambda: torch.nn.Linear(20, 128).weight),
        ("recurrent", lambda: torch.nn.RNNCell(20, 128).weight_ih),
        ("gaussian", lambda: torch.randn(128, 20)),
    ],
)
def test_input_weights_are_pytorchs_and_change_no_other_layer(kind, like):
    torch.manual_seed(0)
    ours, default = (
        initialise(Recipe(input_weights=k).training, SIZES, 1, np.random.default_rng(0))
        for k in (kind, "linear")
    )
    assert ours.input.weight.std().item() == pytest.approx(like().std().item(), rel=0.05)
    assert torch.equal(ours.recurrent.weight, default.recurrent.weight)


def test_a_second_bias_is_a_recurrent_layers_and_adds_to_the_first():
    one, two = (
        initialise(Recipe(400, second_bias=b).training, SIZES, 1, np.random.default_rng(0))
        for b in (False, True)
    )
    added = two.input.bias - one.input.bias
    assert added.std().item() == pytest.approx(torch.nn.Linear(400, 9999).bias.std().item(), 0.1)
    assert torch.equal(one.input.weight, two.input.weight)


def test_a_random_first_state_differs_by_trial_step_and_seed_but_not_by_scale():
    recipe = Recipe(units=16, first_state="random")
    rich, lazy, other = (
        starting_network(recipe, scale, seed, run_seed=0)
        for scale, seed in ((0.01, 0), (3, 0), (3, 1))
    )
    first = lazy.first_states(1200)
    assert first.std().item() == pytest.approx(0.1, rel=0.03)
    assert torch.equal(first, rich.first_states(1200))
    assert not torch.equal(first, other.first_states(1200))
    assert not torch.equal(first, lazy.first_states(1200, step=1))
    states = hidden_states(lazy, np.zeros((1200, 1, 20), np.float32))
    assert len(np.unique(states[0], axis=0)) == 1200


def test_states_follow_the_papers_equation():
    rng = np.random.default_rng(0)
    network, inputs = initialise(Recipe(12).training, SIZES, 1.0, rng), training_set()[0][::13]
    network.norm.weight.data += torch.from_numpy(rng.normal(0, 0.2, 12))
    network.norm.bias.data += torch.from_numpy(rng.normal(0, 0.2, 12))
    w = {name: value.numpy() for name, value in network.state_dict().items()}
    h = np.zeros((len(inputs), 12))
    for t, ours in enumerate(hidden_states(network, inputs)):
        z = h @ w["recurrent.weight"].T + inputs[:, t] @ w["input.weight"].T + w["input.bias"]
        z = (z - z.mean(1, keepdims=True)) / np.sqrt(z.var(1, keepdims=True) + 1e-5)
        h = np.maximum(z * w["norm.weight"] + w["norm.bias"], 0)
        assert_allclose(ours, h, atol=1e-4)


def test_a_network_that_always_presses_one_finger_scores_by_the_truth_table():
    network = initialise(Recipe(8).training, SIZES, 1.0, np.random.default_rng(0))
    network.readout.bias.data[2] = 1000  # the right index finger
    assert dict(held_out_accuracy(network, Recipe()).to_numpy()) == {
        "AND RED LIND": 0,
        "NAND VERTICAL LMID": 0,
        "OR HIGH-PITCH RIND": 0.75,  # when true
        "NOR CONSTANT RMID": 0.75,  # when false
    }
    network.readout.bias.data[2] = torch.nan
    assert held_out_accuracy(network, Recipe()).empty
