"""Whole runs: curves, checkpoints and divergence."""

from copy import deepcopy

import numpy as np
import pytest
import torch

from taskgeom.cpro.network import SIZES, starting_network, task_of, trained_network
from taskgeom.cpro.recipe import Recipe
from taskgeom.errors import InputError
from taskgeom.networks.autograd import check_device
from taskgeom.networks.rnn import RNN, Noise, save_network
from taskgeom.networks.training import Checkpoint, Schedule, Task, train
from taskgeom.regimes.network import initialise, schedule_of
from tests.networks.devices import GPU, NEEDS_GPU

RECIPE = Recipe(
    units=16, optimiser="adam", learning_rate=0.001, epochs=3, stimulus_order="shuffled"
)
ROUTES = pytest.mark.parametrize(
    ("device", "names"), [(None, "a"), ("cpu", "ab"), pytest.param("cuda", "ab", marks=NEEDS_GPU)]
)


class KilledAfterEpoch2(Checkpoint):
    def save(self, state):
        super().save(state)
        if state["epoch"] == 2:
            raise KeyboardInterrupt


def fresh(names):
    networks = {
        name: initialise(Recipe(16).training, SIZES, 1.0, np.random.default_rng(ord(name)))
        for name in names
    }
    networks["a"].noise = Noise(0.1, seed=0)  # whose draws must resume too
    return networks


def lessons(recipe, evaluate_every):
    return task_of(recipe, 0), schedule_of(recipe.name, recipe.training, evaluate_every)


def flat(network):
    return torch.cat([parameter.flatten() for parameter in network.parameters()]).cpu()


@ROUTES
def test_a_resumed_run_ends_exactly_as_an_unbroken_one(tmp_path, caplog, device, names):
    caplog.set_level("INFO")
    unbroken, resumed = fresh(names), fresh(names)
    expected = train(
        unbroken, *lessons(RECIPE, 2), Checkpoint(tmp_path / "other.pt", "key"), device
    )
    with pytest.raises(KeyboardInterrupt):
        train(
            fresh(names),
            *lessons(RECIPE, 2),
            KilledAfterEpoch2(tmp_path / "c.pt", "key", 0),
            device,
        )
    assert "epoch 1 of 3" in caplog.text
    curves = train(resumed, *lessons(RECIPE, 2), Checkpoint(tmp_path / "c.pt", "key"), device)
    assert "resuming after epoch 2" in caplog.text
    for name in names:
        assert torch.equal(flat(resumed[name]), flat(unbroken[name]))
        assert curves[name].equals(expected[name])
        losses = curves[name].query("split == 'train'").set_index("epoch")["loss"]
        assert list(losses.index) == [0, 2, 3]
        assert losses[3] < losses[0]


@pytest.mark.parametrize("kept", [0, 0.001, 0.5, 0.99])
def test_a_damaged_checkpoint_is_not_resumed(tmp_path, caplog, kept):
    checkpoint = Checkpoint(tmp_path / "c.pt", "key")
    checkpoint.save({"weights": torch.ones(1000)})
    whole = checkpoint.path.read_bytes()
    checkpoint.path.write_bytes(whole[: int(kept * len(whole))])
    assert checkpoint.load() is None
    assert "damaged" in caplog.text


def test_a_checkpoint_of_other_settings_is_not_resumed(tmp_path):
    Checkpoint(tmp_path / "c.pt", "old").save({"epoch": 5})
    assert Checkpoint(tmp_path / "c.pt", "old").load()["epoch"] == 5
    assert Checkpoint(tmp_path / "c.pt", "new").load() is None


@ROUTES
def test_saved_weights_load_into_the_module_and_hold_no_more(tmp_path, device, names):
    networks = fresh(names)
    train(
        networks,
        *lessons(RECIPE._replace(epochs=1), 2),
        Checkpoint(tmp_path / "c.pt", "key"),
        device,
    )
    save_network(networks["a"], tmp_path / "weights.pt")
    assert torch.equal(
        flat(trained_network(tmp_path / "weights.pt", RECIPE, 0, 0)), flat(networks["a"])
    )
    for tensor in torch.load(tmp_path / "weights.pt").values():
        assert tensor.untyped_storage().nbytes() == tensor.nbytes


@pytest.mark.parametrize("rate", [1e3, 1e30])  # the first stays finite
def test_divergence_is_reported_and_leaves_nothing_to_average(tmp_path, caplog, rate):
    networks, recipe = fresh("a"), Recipe(units=16, learning_rate=rate, epochs=3)
    curve = train(networks, *lessons(recipe, 10), Checkpoint(tmp_path / "c.pt", "key"))["a"]
    assert "a: DIVERGED in epoch 1" in caplog.text
    assert curve.groupby("epoch")["accuracy"].count().to_dict() == {0: 2, 1: 0}
    assert flat(networks["a"]).isnan().all()


@pytest.mark.parametrize("device", ["cpu", GPU])
def test_the_rest_of_an_ensemble_goes_on_when_one_diverges(tmp_path, device):
    networks = fresh("ab")
    networks["a"].readout.bias.data[0] = 1e6
    curves = train(networks, *lessons(RECIPE, 10), Checkpoint(tmp_path / "c.pt", "key"), device)
    assert [curve["epoch"].max() for curve in curves.values()] == [1, 3]
    assert [flat(network).isnan().any() for network in networks.values()] == [True, False]


def test_cuda_without_a_gpu_is_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match=r"device: cuda needs a GPU.*set device: cpu"):
        train(fresh("a"), *lessons(RECIPE, 10), Checkpoint(tmp_path / "c.pt", "key"), "cuda")


def test_a_gpu_that_the_build_has_no_code_for_is_a_clear_error(monkeypatch):
    def launch(*shape, device):
        raise RuntimeError("CUDA error: no kernel image is available\nFor debugging consider")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", launch)
    with pytest.raises(InputError, match=r"no kernel image is available\. If.*set device: cpu"):
        check_device("cuda")


def test_both_routes_learn_another_task_alike(tmp_path):
    """Which of three cues came first, in four timepoints of five inputs."""
    rng = np.random.default_rng(0)
    cues = rng.integers(3, size=(240, 4))
    trials = np.eye(5, dtype=np.float32)[cues], cues[:, 0]
    task = Task(trials, {"train": trials}, lambda _: np.arange(240).reshape(10, 24))
    torch.manual_seed(0)
    start, curves = RNN(inputs=5, units=24, responses=3), []
    for device in (None, "cpu"):
        networks, checkpoint = {"a": deepcopy(start)}, Checkpoint(tmp_path / "c.pt", "key")
        schedule = Schedule("memory", "sgd", 0.1, epochs=30, evaluate_every=1)
        curves.append(train(networks, task, schedule, checkpoint, device)["a"])
    assert curves[0]["loss"][1] == pytest.approx(curves[1]["loss"][1], rel=1e-3)
    for curve in curves:
        assert curve["accuracy"].iloc[0] < 0.6 < 0.99 < curve["accuracy"].iloc[-1]


@pytest.mark.parametrize("device", [None, GPU])
def test_a_resumed_lstm_ends_exactly_as_an_unbroken_one(tmp_path, device):
    recipe = RECIPE._replace(units=4, network="lstm", first_state="random", training_contexts=8)
    task, schedule = lessons(recipe, 3)
    short = task._replace(batches=lambda epoch: task.batches(epoch)[:5]), schedule
    unbroken, killed, resumed = ({"a": starting_network(recipe, 1.0, 0, 0)} for _ in range(3))
    train(unbroken, *short, Checkpoint(tmp_path / "other.pt", "key"), device)
    with pytest.raises(KeyboardInterrupt):
        train(killed, *short, KilledAfterEpoch2(tmp_path / "c.pt", "key", 0), device)
    assert not torch.equal(flat(killed["a"]), flat(unbroken["a"]))
    train(resumed, *short, Checkpoint(tmp_path / "c.pt", "key"), device)
    assert torch.equal(flat(resumed["a"]), flat(unbroken["a"]))


@pytest.mark.parametrize("contexts", [4, 16, 60])
def test_any_number_of_contexts_takes_the_same_steps_and_shares_them_equally(contexts):
    task = task_of(Recipe(training_contexts=contexts), 0)
    dealt = np.array([task.batches(epoch) for epoch in range(1, 5)])
    assert dealt.shape == (4, 120, 128)
    assert np.bincount(dealt.ravel()).tolist() == [4 * 60 // contexts] * (256 * contexts)
