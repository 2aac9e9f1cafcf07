import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from taskgeom.cpro.network import held_out_accuracy, initialise
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import training_set
from taskgeom.networks.rnn import hidden_states


@pytest.mark.parametrize(("scale", "sd"), [(0.01, 0.0009), (0.17, 0.015), (3.0, 0.2652)])
def test_initial_weights_have_the_published_spread(scale, sd):
    network = initialise(128, scale, np.random.default_rng(0))
    assert network.recurrent.weight.std().item() == pytest.approx(sd, rel=0.04)


def test_one_seed_gives_networks_that_differ_in_scale_alone():
    rich, lazy = (initialise(16, scale, np.random.default_rng(4)) for scale in (0.01, 3.0))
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
    ours, default = (initialise(128, 1, np.random.default_rng(0), k) for k in (kind, "linear"))
    assert ours.input.weight.std().item() == pytest.approx(like().std().item(), rel=0.05)
    assert torch.equal(ours.recurrent.weight, default.recurrent.weight)


def test_states_follow_the_papers_equation():
    rng = np.random.default_rng(0)
    network, inputs = initialise(12, 1.0, rng), training_set()[0][::13]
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
    network = initialise(8, 1.0, np.random.default_rng(0))
    network.readout.bias.data[2] = 1000  # the right index finger
    assert dict(held_out_accuracy(network, Recipe()).to_numpy()) == {
        "AND RED LIND": 0,
        "NAND VERTICAL LMID": 0,
        "OR HIGH-PITCH RIND": 0.75,  # when true
        "NOR CONSTANT RMID": 0.75,  # when false
    }
    network.readout.bias.data[2] = torch.nan
    assert held_out_accuracy(network, Recipe()).empty
