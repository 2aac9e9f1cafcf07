"""A loss at any time, on trials that share some of their histories or none."""

import copy

import numpy as np
import pytest
import torch

from taskgeom.networks.autograd import Autograd
from taskgeom.networks.cells import CellNetwork
from taskgeom.networks.rnn import RNN, evaluate
from taskgeom.networks.trainer import Trainer
from tests.plain.network import EveryTime, PlainTrainer


def lessons(seed, noise):
    rng = np.random.default_rng(seed)
    times = rng.integers(1, 6)
    inputs = rng.integers(2, size=(60, times, 2)) + noise * rng.normal(size=(60, times, 2))
    targets = rng.integers(-1, 3, size=(60, times))
    targets[:, : rng.integers(times)] = -1
    targets[::2, -1] = 0
    if seed % 3 == 0 and times > 1:  # nothing is asked at the end
        targets = np.roll(targets, -1, axis=1)
        targets[:, -1] = -1
    torch.manual_seed(seed)
    return inputs, targets, rng.permutation(60).reshape(3, 20)


def assert_same_steps(learner, network, plain, batches):
    for _ in range(2):
        assert learner.epoch(batches).item() == pytest.approx(plain.epoch(batches), rel=1e-9)
    for ours, theirs in zip(network.parameters(), plain.network.parameters(), strict=True):
        np.testing.assert_allclose(ours.detach(), theirs.detach(), atol=1e-9)


@pytest.mark.parametrize("loss", ["last", "any"])
@pytest.mark.parametrize("noise", [0, 0.3])
@pytest.mark.parametrize("seed", range(8))
def test_the_kernel_takes_autograds_steps(seed, noise, loss):
    inputs, targets, batches = lessons(seed, noise)
    network = RNN(2, 9, 3).double()
    twin = EveryTime(network) if loss == "any" else copy.deepcopy(network)
    setup = inputs, targets if loss == "any" else targets[:, -1].clip(0), "sgd", 0.1
    assert_same_steps(Trainer(network, *setup), network, PlainTrainer(twin, *setup), batches)


def test_another_cell_takes_them_too():
    inputs, targets, batches = lessons(4, 0.3)
    network, setup = CellNetwork("lstm", 2, 9, 3).double(), (inputs, targets, "sgd", 0.1)
    plain = PlainTrainer(EveryTime(network), *setup)
    assert_same_steps(Autograd([network], *setup), network, plain, batches)


def test_accuracy_is_that_of_the_answers_that_are_asked_for():
    inputs, targets, _ = lessons(4, 0.3)
    network = RNN(2, 9, 3).double()
    chosen = EveryTime(network)(torch.tensor(inputs)).argmax(dim=1).numpy()
    assert (targets < 0).any()
    expected = (chosen == targets)[targets >= 0].mean()
    assert evaluate(network, inputs, targets)[1] == pytest.approx(expected)
