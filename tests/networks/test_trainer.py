"""The fast path against autograd, and the ensemble against the fast path."""

import copy
from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from taskgeom.cpro.network import SIZES, starting_network
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.task import histories, training_batches
from taskgeom.networks.ensemble import Ensemble
from taskgeom.networks.products import multiply
from taskgeom.networks.trainer import Trainer, adam_step
from taskgeom.regimes.network import initialise, schedule_of
from tests.networks.devices import GPU
from tests.plain.network import LiteralNetwork, PlainTrainer, training_set

BATCHES = training_batches("fixed", np.random.default_rng(0))
OPTIMISERS = [("sgd", 0.01), ("adam", 0.001), ("adam", 0.0001)]


@cache
def lessons(context, dtype, n_batches=120):
    inputs, responses = training_set(context=context)
    return inputs[: 128 * n_batches].astype(dtype), responses[: 128 * n_batches]


def network_pair(units, scale, dtype):
    """Two equal networks whose layer norm is no longer the identity, which would hide faults."""
    rng = np.random.default_rng(0)
    network = initialise(Recipe(units).training, SIZES, scale, rng)
    with torch.no_grad():
        network.norm.weight += torch.from_numpy(rng.normal(0, 0.2, units))
        network.norm.bias += torch.from_numpy(rng.normal(0, 0.2, units))
    network.to(getattr(torch, dtype))
    return network, copy.deepcopy(network)


def assert_one_step_matches_autograd(fast, plain, data, batch, tolerance):
    trainer = Trainer(fast, *data, "sgd", 0.01)
    loss = PlainTrainer(plain, *data, "sgd", 0.01).epoch(batch)
    assert trainer.epoch(batch).item() == pytest.approx(loss, tolerance)
    gradients = trainer.gradients._replace(recurrent=trainer.gradients.recurrent.T)
    for ours, parameter in zip(gradients, plain.parameters(), strict=True):
        expected = parameter.grad.numpy()
        assert np.linalg.norm(ours - expected) <= tolerance * np.linalg.norm(expected)


def assert_moved_alike(ours, expected, start, tolerance):
    for name, weights in expected.state_dict().items():
        moved = (weights - start.state_dict()[name]).norm()
        assert (ours.state_dict()[name].cpu() - weights).norm() < tolerance * moved, name


@pytest.mark.parametrize("units", [64, 128, 256])
@pytest.mark.parametrize("context", ["throughout", "first"])
@pytest.mark.parametrize("scale", [0.01, 3.0])
@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", 1e-11), ("float32", 1e-4)])
def test_loss_and_gradients_match_autograd(units, context, scale, dtype, tolerance):
    pair, data = network_pair(units, scale, dtype), lessons(context, dtype, 8)
    assert_one_step_matches_autograd(*pair, data, BATCHES[7:8], tolerance)


@given(units=st.integers(3, 40), trials=st.integers(1, 80), seed=st.integers(0, 999))
def test_any_batch_matches_autograd(units, trials, seed):
    rng = np.random.default_rng(seed)
    # Few distinct inputs give shared histories, and identical trials with different responses.
    inputs = rng.normal(size=(4, 20))[rng.integers(rng.choice([2, 4]), size=(trials, 5))]
    data, batch = (inputs, rng.integers(4, size=trials)), np.arange(trials)[None]
    assert_one_step_matches_autograd(*network_pair(units, 1.0, "float64"), data, batch, 1e-9)


@pytest.mark.parametrize("units", [64, 128, 256])
@pytest.mark.parametrize("context", ["throughout", "first"])
@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_weights_match_pytorchs_optimisers_over_shuffled_epochs(units, context, optimiser):
    fast, plain = network_pair(units, 0.72, "float64")
    start, rng = copy.deepcopy(plain), np.random.default_rng(0)
    setup = (*lessons(context, "float64", 4), *optimiser)
    trainers = Trainer(fast, *setup), PlainTrainer(plain, *setup)
    for _ in range(2):
        batches = training_batches("shuffled", rng)[:4]
        for trainer in trainers:
            trainer.epoch(batches)
    assert_moved_alike(fast, plain, start, 1e-9)


@pytest.mark.parametrize("scale", [0.01, 3.0])
@pytest.mark.parametrize("optimiser", OPTIMISERS[:2])
@pytest.mark.parametrize(
    ("dtype", "steps", "tolerance"), [("float64", 120, 1e-9), ("float32", 8, 1e-3)]
)
def test_weights_match_after_many_steps(scale, optimiser, dtype, steps, tolerance):
    fast, plain = network_pair(128, scale, dtype)
    start, setup = copy.deepcopy(plain), (*lessons("throughout", dtype, steps), *optimiser)
    Trainer(fast, *setup).epoch(BATCHES[:steps])
    PlainTrainer(plain, *setup).epoch(BATCHES[:steps])
    assert_moved_alike(fast, plain, start, tolerance)


def test_adams_moments_never_turn_subnormal():
    weights, silent, mean, square = np.array([[1], [0], [1e-20], [1e-31]], np.float32)
    for count in range(1, 3000):
        adam_step(weights, silent, mean, square, 0.001, count)
    assert (weights.item(), mean.item(), square.item()) == (1, 0, 0)


@pytest.mark.parametrize("context", ["throughout", "first"])
def test_a_shuffled_batch_holds_1_then_8_then_128_distinct_states(context):
    trainer = Trainer(network_pair(8, 1.0, "float32")[0], *lessons(context, "float32"), "sgd", 0.01)
    trainer.epoch(training_batches("shuffled", np.random.default_rng(0)))
    counts = {tuple(np.diff(tree.start)) for tree in trainer.trees}
    assert counts == {(1, *[8] * 4, *[128] * 5)} == {histories("shuffled")}


@pytest.mark.parametrize("device", ["cpu", GPU])
@pytest.mark.parametrize("context", ["throughout", "first"])
@pytest.mark.parametrize("optimiser", OPTIMISERS[:2])
def test_an_ensemble_trains_each_network_as_if_alone(device, context, optimiser):
    scales = [0.01, 0.72, 3.0, 1.0]
    together = [
        initialise(Recipe(64).training, SIZES, s, np.random.default_rng(i)).double()
        for i, s in enumerate(scales)
    ]
    together[-1].readout.bias.data[0] = torch.nan  # must not reach the others
    alone, starts = copy.deepcopy(together[:-1]), copy.deepcopy(together)
    setup = (*lessons(context, "float64", 20), *optimiser)
    batches = training_batches("shuffled", np.random.default_rng(0))[:20]
    losses = Ensemble(together, *setup, device, histories()).epoch(batches)
    assert np.isnan(losses[-1])
    for ours, network, start, loss in zip(together, alone, starts, losses, strict=False):
        assert Trainer(network, *setup).epoch(batches).item() == pytest.approx(loss, 1e-10)
        assert_moved_alike(ours, network, start, 1e-9)


@pytest.mark.parametrize("device", ["cpu", GPU])
def test_an_ensemble_keeps_all_of_single_precision(device):
    """A GPU's TensorFloat-32 would keep only three or four digits."""
    ours, exact = (network_pair(128, 0.17, dtype)[0] for dtype in ("float32", "float64"))
    ensemble = Ensemble([ours], *lessons("throughout", "float32", 8), "sgd", 0, device, histories())
    ensemble.epoch(BATCHES[:8])
    PlainTrainer(exact, *lessons("throughout", "float64", 8), "sgd", 0).epoch(BATCHES[:8])
    for stacked, parameter in zip(ensemble.weights, exact.parameters(), strict=True):
        assert (stacked.grad[0].cpu() - parameter.grad).norm() < 1e-5 * parameter.grad.norm()


@pytest.mark.parametrize("device", [None, "cpu", GPU])
@pytest.mark.parametrize("optimiser", OPTIMISERS[:2])
@pytest.mark.parametrize(
    "reading",
    [
        {"layer_norm": "plain", "stimulus_order": "by_second"},
        {"second_bias": True, "stimulus_order": "mixed"},
        {"first_state": "random"},
        {"layer_norm": "plain", "second_bias": True, "first_state": "random"},
    ],
)
def test_each_reading_trains_as_a_network_that_is_built_that_way(device, optimiser, reading):
    recipe = Recipe(24, *optimiser, **reading)
    ours = starting_network(recipe, 0.72, seed=0, run_seed=0).double()
    literal = LiteralNetwork(ours, recipe.layer_norm == "learnt", recipe.second_bias)
    setup = (*lessons("throughout", "float64", 6), *optimiser)
    factors = schedule_of(recipe.name, recipe.training, 1).factors
    batches = training_batches(recipe.stimulus_order, np.random.default_rng(0))[:6]
    if device:
        learner = Ensemble([ours], *setup, device, histories(recipe.stimulus_order), factors)
    else:
        learner = Trainer(ours, *setup, factors)
    plain = PlainTrainer(literal, *setup)
    for _ in range(2):
        assert learner.epoch(batches).item() == pytest.approx(plain.epoch(batches), 1e-9)
    torch.testing.assert_close(ours.recurrent.weight.cpu(), literal.recurrent.weight)


@given(
    m=st.integers(0, 20),
    k=st.integers(0, 20),
    n=st.integers(1, 150),
    transposed=st.booleans(),
    add=st.booleans(),
)
def test_multiply_matches_numpy(m, k, n, transposed, add):
    rng = np.random.default_rng(0)
    a = rng.normal(size=(k, m)).T if transposed else rng.normal(size=(m, k))
    b, c = rng.normal(size=(k, n)), rng.normal(size=(m, n))
    rows, terms = np.flatnonzero(rng.random(m) < 0.8), np.flatnonzero(rng.random(k) < 0.8)
    expected = c.copy()
    expected[rows] = (c[rows] if add else 0) + a[rows][:, terms] @ b[terms]
    multiply(a, b, c, rows, terms, add)
    assert_allclose(c, expected, atol=1e-12)
