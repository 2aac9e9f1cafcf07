import copy

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from taskgeom.cpro.network import hidden_states, initialise, load_network
from taskgeom.cpro.products import add_product
from taskgeom.cpro.task import make_trials, training_batches
from taskgeom.cpro.training import Trainer, train
from taskgeom.errors import InputError
from tests.plain.network import train_epoch


@pytest.fixture(scope="module")
def batches():
    return training_batches(make_trials())


def network_pair(units, scale, dtype):
    """Two equal networks whose layer norm is no longer the identity, which would hide faults."""
    rng = np.random.default_rng(0)
    network = initialise(units, scale, rng)
    with torch.no_grad():
        network.norm.weight += torch.from_numpy(rng.normal(0, 0.2, units))
        network.norm.bias += torch.from_numpy(rng.normal(0, 0.2, units))
    network.to(getattr(torch, dtype))
    return network, copy.deepcopy(network)


def assert_one_step_matches_autograd(fast, plain, inputs, responses, tolerance):
    trainer = Trainer(fast, inputs, responses, learning_rate=0.01)
    assert trainer.epoch() == pytest.approx(train_epoch(plain, inputs, responses, 0.01), tolerance)
    for ours, parameter in zip(trainer.gradients, plain.parameters(), strict=True):
        expected = parameter.grad.numpy()
        assert np.linalg.norm(ours - expected) <= tolerance * np.linalg.norm(expected)


@pytest.mark.parametrize("scale", [0.01, 3.0])
@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", 1e-11), ("float32", 1e-4)])
def test_loss_and_gradients_match_autograd(batches, scale, dtype, tolerance):
    inputs, responses = batches[0][37:38].astype(dtype), batches[1][37:38]
    assert_one_step_matches_autograd(*network_pair(128, scale, dtype), inputs, responses, tolerance)


@given(units=st.integers(3, 40), trials=st.integers(1, 30), seed=st.integers(0, 999))
def test_any_batch_matches_autograd(units, trials, seed):
    rng = np.random.default_rng(seed)
    # Two distinct inputs give shared histories, and identical trials with different responses.
    inputs = rng.normal(size=(2, 20))[rng.integers(2, size=(1, trials, 4))]
    responses = rng.integers(4, size=(1, trials))
    assert_one_step_matches_autograd(*network_pair(units, 1.0, "float64"), inputs, responses, 1e-9)


@pytest.mark.parametrize("scale", [0.01, 3.0])
@pytest.mark.parametrize(
    ("dtype", "steps", "tolerance"), [("float64", 120, 1e-9), ("float32", 8, 1e-3)]
)
def test_weights_match_after_several_steps(batches, scale, dtype, steps, tolerance):
    inputs, responses = batches[0][:steps].astype(dtype), batches[1][:steps]
    fast, plain = network_pair(128, scale, dtype)
    start = copy.deepcopy(plain)
    Trainer(fast, inputs, responses, 0.01).epoch()
    train_epoch(plain, inputs, responses, 0.01)
    for name, weights in plain.state_dict().items():
        moved = (weights - start.state_dict()[name]).norm()
        assert (fast.state_dict()[name] - weights).norm() < tolerance * moved, name


def test_a_batch_holds_1_then_8_then_128_distinct_states(batches):
    trainer = Trainer(network_pair(8, 1.0, "float32")[0], *batches, 0.01)
    assert {tuple(np.diff(tree.start)) for tree in trainer.trees} == {(1, *[8] * 4, *[128] * 5)}


@given(m=st.integers(0, 20), k=st.integers(0, 20), n=st.integers(1, 50), transposed=st.booleans())
def test_add_product_matches_numpy(m, k, n, transposed):
    rng = np.random.default_rng(0)
    a = rng.normal(size=(k, m)).T if transposed else rng.normal(size=(m, k))
    b, c = rng.normal(size=(k, n)), rng.normal(size=(m, n))
    rows, terms = np.flatnonzero(rng.random(m) < 0.8), np.flatnonzero(rng.random(k) < 0.8)
    expected = c.copy()
    expected[rows] += a[rows][:, terms] @ b[terms]
    add_product(a, b, c, rows, terms)
    assert_allclose(c, expected, atol=1e-12)


@pytest.mark.parametrize(("scale", "sd"), [(0.01, 0.0009), (0.17, 0.015), (3.0, 0.2652)])
def test_initial_weights_have_the_published_spread(scale, sd):
    network = initialise(128, scale, np.random.default_rng(0))
    assert network.recurrent.weight.std().item() == pytest.approx(sd, rel=0.04)


def test_one_seed_gives_networks_that_differ_in_scale_alone():
    rich, lazy = (initialise(16, scale, np.random.default_rng(4)) for scale in (0.01, 3.0))
    assert torch.equal(rich.input.weight, lazy.input.weight)
    assert torch.allclose(300 * rich.recurrent.weight, lazy.recurrent.weight)


def test_states_follow_the_papers_equation(batches):
    network, inputs = network_pair(12, 1.0, "float32")[0], batches[0][5]
    w = {name: value.numpy() for name, value in network.state_dict().items()}
    h = np.zeros((len(inputs), 12))
    for t, ours in enumerate(hidden_states(network, inputs)):
        z = h @ w["recurrent.weight"].T + inputs[:, t] @ w["input.weight"].T + w["input.bias"]
        z = (z - z.mean(1, keepdims=True)) / np.sqrt(z.var(1, keepdims=True) + 1e-5)
        h = np.maximum(z * w["norm.weight"] + w["norm.bias"], 0)
        assert_allclose(ours, h, atol=1e-4)


def test_trained_weights_load_into_the_module(tmp_path, batches):
    network = initialise(16, 0.1, np.random.default_rng(0))
    curve = train(network, make_trials(), epochs=3, learning_rate=0.01, evaluate_every=2)
    losses = curve[curve["split"] == "train"].set_index("epoch")["loss"]
    assert list(losses.index) == [0, 2, 3]
    assert losses[3] < losses[0]
    torch.save(network.state_dict(), tmp_path / "weights.pt")
    inputs = torch.from_numpy(batches[0][0])
    assert torch.equal(load_network(tmp_path / "weights.pt")(inputs), network(inputs))


def test_divergence_is_an_error():
    network = initialise(16, 1.0, np.random.default_rng(0))
    with pytest.raises(InputError, match=r"diverged.*cpro\.learning_rate"):
        train(network, make_trials(), epochs=3, learning_rate=1e30, evaluate_every=10)
