"""Whole runs: curves, checkpoints and divergence."""

import numpy as np
import pytest
import torch

from taskgeom.cpro.checkpoint import Checkpoint
from taskgeom.cpro.network import initialise, load_network, save_network
from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.training import train
from taskgeom.errors import InputError

RECIPE = Recipe(
    units=16, optimiser="adam", learning_rate=0.001, epochs=3, stimulus_order="shuffled"
)
ROUTES = pytest.mark.parametrize(("device", "names"), [(None, "a"), ("cpu", "ab")])


class KilledAfterEpoch2(Checkpoint):
    def save(self, state):
        super().save(state)
        if state["epoch"] == 2:
            raise KeyboardInterrupt


def fresh(names):
    return {name: initialise(16, 1.0, np.random.default_rng(ord(name))) for name in names}


def flat(network):
    return torch.cat([parameter.flatten() for parameter in network.parameters()])


@ROUTES
def test_a_resumed_run_ends_exactly_as_an_unbroken_one(tmp_path, caplog, device, names):
    caplog.set_level("INFO")
    unbroken, resumed = fresh(names), fresh(names)
    expected = train(unbroken, RECIPE, 0, 2, Checkpoint(tmp_path / "other.pt", "key"), device)
    with pytest.raises(KeyboardInterrupt):
        train(fresh(names), RECIPE, 0, 2, KilledAfterEpoch2(tmp_path / "c.pt", "key", 0), device)
    assert "epoch 1 of 3" in caplog.text
    curves = train(resumed, RECIPE, 0, 2, Checkpoint(tmp_path / "c.pt", "key"), device)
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
    train(networks, RECIPE._replace(epochs=1), 0, 2, Checkpoint(tmp_path / "c.pt", "key"), device)
    save_network(networks["a"], tmp_path / "weights.pt")
    assert torch.equal(flat(load_network(tmp_path / "weights.pt")), flat(networks["a"]))
    for tensor in torch.load(tmp_path / "weights.pt").values():
        assert tensor.untyped_storage().nbytes() == tensor.nbytes


@pytest.mark.parametrize("rate", [1e3, 1e30])  # the first stays finite
def test_divergence_is_reported_and_leaves_nothing_to_average(tmp_path, caplog, rate):
    networks, recipe = fresh("a"), Recipe(units=16, learning_rate=rate, epochs=3)
    curve = train(networks, recipe, 0, 10, Checkpoint(tmp_path / "c.pt", "key"))["a"]
    assert "a: DIVERGED in epoch 1" in caplog.text
    assert curve.groupby("epoch")["accuracy"].count().to_dict() == {0: 2, 1: 0}
    assert flat(networks["a"]).isnan().all()


def test_the_rest_of_an_ensemble_goes_on_when_one_diverges(tmp_path):
    networks = fresh("ab")
    networks["a"].readout.bias.data[0] = 1e6
    curves = train(networks, RECIPE, 0, 10, Checkpoint(tmp_path / "c.pt", "key"), "cpu")
    assert [curve["epoch"].max() for curve in curves.values()] == [1, 3]
    assert [flat(network).isnan().any() for network in networks.values()] == [True, False]


def test_cuda_without_a_gpu_is_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match=r"device: cuda needs a GPU.*set device: cpu"):
        train(fresh("a"), RECIPE, 0, 10, Checkpoint(tmp_path / "c.pt", "key"), "cuda")
