"""GRUs, LSTMs and users' modules: against PyTorch's own, and what their contract refuses."""

from pathlib import Path

import numpy as np
import pytest
import torch

from taskgeom.cpro.controls.measures import laziness
from taskgeom.cpro.network import SIZES, starting_network, task_of
from taskgeom.cpro.recipe import Recipe
from taskgeom.errors import InputError
from taskgeom.networks.cells import CellNetwork, check_cell
from taskgeom.networks.rnn import hidden_states
from taskgeom.networks.training import make_learner
from taskgeom.regimes.network import initialise, schedule_of
from tests.docs.pages import blocks
from tests.networks.devices import GPU
from tests.plain.network import PlainCells, PlainTrainer, training_set

LEAKY = blocks("guide/networks", "python")[1]
INPUTS = training_set()[0][::301]


def saved(folder, code, name="Leaky", encoding="utf-8"):
    (folder / "mine.py").write_text(code, encoding=encoding)
    return f"{folder / 'mine.py'}:{name}"


@pytest.mark.parametrize(("name", "whole"), [("gru", torch.nn.GRU), ("lstm", torch.nn.LSTM)])
def test_states_are_those_of_pytorchs_whole_layer(name, whole):
    network = initialise(Recipe(12, network=name).training, SIZES, 3.0, np.random.default_rng(0))
    layer = whole(20, 12)
    cell = network.cell.state_dict()
    layer.load_state_dict({f"{key}_l0": weights for key, weights in cell.items()})
    expected = layer(torch.from_numpy(INPUTS).transpose(0, 1))[0].detach()
    np.testing.assert_allclose(hidden_states(network, INPUTS), expected, atol=1e-5)


@pytest.mark.parametrize("name", ["gru", "lstm"])
def test_the_scale_multiplies_the_recurrent_weights_alone(name):
    rich, lazy = (starting_network(Recipe(network=name), scale, 0, 0) for scale in (0.01, 3.0))
    assert lazy.cell.weight_hh.std().item() == pytest.approx(3 / 128**0.5, rel=0.02)
    for key, weights in lazy.state_dict().items():
        factor = 300 if key == "cell.weight_hh" else 1
        torch.testing.assert_close(weights, factor * rich.state_dict()[key])
    moved = laziness(rich, lazy, INPUTS).query("measure == 'relative'")
    assert dict(moved[["part", "value"]].to_numpy()) == pytest.approx(
        {"input": 0, "recurrent": 299, "readout": 0}
    )


@pytest.mark.parametrize("order", ["fixed", "shuffled", "by_second", "mixed"])
@pytest.mark.parametrize("optimiser", ["sgd", "adam"])
@pytest.mark.parametrize("name", ["gru", "lstm", "from a file"])
@pytest.mark.parametrize("device", ["cpu", GPU])
def test_gradients_and_steps_match_the_plain_loop(tmp_path, device, name, optimiser, order):
    if name == "from a file":
        code = "import torch\nclass Tanh(torch.nn.RNNCell):\n    scaled = ['weight_hh']"
        name = saved(tmp_path, code, "Tanh")
    recipe = Recipe(10, optimiser, network=name, stimulus_order=order, training_contexts=4)
    networks = [starting_network(recipe, 2.0, seed, 0).double() for seed in (0, 1)]
    task, twins = task_of(recipe, 0), [*map(PlainCells, networks)]
    task = task._replace(taught=(task.taught[0].astype(float), task.taught[1]))
    batches = task.batches(1)[:3]
    losses = make_learner(
        networks, task, schedule_of(recipe.name, recipe.training, 1), device
    ).epoch(batches)
    for network, twin, loss in zip(networks, twins, losses, strict=True):
        assert PlainTrainer(twin, *task.taught, optimiser, 0.01).epoch(batches) == pytest.approx(
            loss
        )
        for ours, plain in zip(network.parameters(), twin.parameters(), strict=True):
            found = ours.cpu(), ours.grad.cpu()
            torch.testing.assert_close(found, (plain, plain.grad), atol=1e-9, rtol=0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_documented_module_is_accepted_and_steps_as_written(tmp_path, encoding):
    recipe = Recipe(20, network=saved(tmp_path, LEAKY.replace("\n", "\r\n"), encoding=encoding))
    check_cell(recipe.network, 20, 20)
    assert "network_code" in recipe.params
    network = starting_network(recipe._replace(input_weights="gaussian"), 1.0, 0, 0)
    assert network.cell.input.weight.std() > 0.8 > network.cell.recurrent.weight.std()
    first = 0.5 * network.cell.input(torch.from_numpy(INPUTS[:, 0])).tanh().detach()
    np.testing.assert_allclose(hidden_states(network, INPUTS)[0], first, atol=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Leaky", "class Leeky", "no nn.Module Leaky. It has Leeky"),
        ("import torch\n", "import tourch\n", "cannot be loaded: ModuleNotFoundError in line 1"),
        ("import torch\n", "raise SystemExit\n", "cannot be loaded: SystemExit in line 1"),
        ("(nn.Module):", "(nn.Module)", "cannot be loaded: SyntaxError"),
        ("inputs, units):", "inputs, units, tau):", r"cannot be made as Class\(20, 8\).*tau"),
        ("scaled =", "scale =", "scaled must list.*input.weight, input.bias, recurrent.weight"),
        ('.weight",)', '.weight")', "scaled must list"),
        ('"recurrent.weight"', '"input.weight"', r"needs input weights \(n, 20\)"),
        ("False)", "False); self.input.bias.data += __import__('random').random()", "no seed"),
        ("return 0.5", "return shown, 0.5", "must return a state like"),
        ("self.input(shown)", "self.input(state)", "cannot take a step: RuntimeError in line 14"),
        ("0.5 * state", "state + 0.1 * torch.randn_like(state)", "noise, dropout"),
        ("0.5 * state", "state - state.mean(dim=0)", "its own input and state alone"),
        ("(shown))", "(shown)).detach()", "cannot take a step.*grad"),
    ],
)
def test_a_module_that_breaks_the_contract_is_told_how(tmp_path, old, new, message):
    assert old in LEAKY
    with pytest.raises(InputError, match=f"mine.py:Leaky.*{message}.*docs/guide/networks.md"):
        check_cell(saved(tmp_path, LEAKY.replace(old, new)), 20, 8)


def leaky_with(folder, kept, leak):
    """Save the documented module, with a further line in __init__ and another leak."""
    code = LEAKY.replace("False)", f"False); {kept}").replace("0.5 * state", leak)
    return saved(folder, code)


@pytest.mark.parametrize(
    ("kept", "leak"),
    [
        ("self.rate = torch.rand(units)", "self.rate * state"),
        ("self.mixing = torch.eye(units)", "state @ self.mixing"),
        ("self.layers = [nn.Linear(units, units)]", "self.layers[0](state)"),
        ("pass", "torch.stack([state, torch.zeros(state.shape)]).mean(dim=0)"),
        ("pass", "torch.add(state, other=torch.ones(8))"),
    ],
)
def test_a_tensor_that_would_stay_on_the_cpu_is_refused_for_a_gpu_alone(tmp_path, kept, leak):
    name = leaky_with(tmp_path, kept, leak)
    check_cell(name, 20, 8, device="cpu")
    with pytest.raises(InputError, match=r"Leaky in line 14: .*stay on the CPU.*register_buffer"):
        check_cell(name, 20, 8, device="cuda")


@pytest.mark.parametrize(
    ("kept", "leak"),
    [
        ("self.register_buffer('mixing', torch.eye(units))", "state @ self.mixing"),
        ("self.rate = torch.rand(units)", "self.rate.to(state.device) * state"),
        ("self.rate = torch.rand(units)", "self.rate.type_as(state) * state"),
        ("self.rate = torch.tensor(0.5)", "self.rate * state"),
        ("self.order = torch.randperm(units)", "state[:, self.order]"),
        ("self.biases = [self.input.bias]", "self.biases[0] * state"),
        ("pass", "torch.ones(8, device=shown.device) * state"),
        ("pass", "self.input.bias[0].item() * state"),  # which meta cannot run
    ],
)
@pytest.mark.parametrize("device", ["cpu", GPU])
def test_a_module_that_a_gpu_can_run_is_accepted_for_it(tmp_path, device, kept, leak):
    name = leaky_with(tmp_path, kept, leak)
    check_cell(name, 20, 8, device="cuda")
    network = CellNetwork(name, 20, 8, 4).to(device)
    assert np.isfinite(hidden_states(network, INPUTS)).all()


def test_two_files_of_one_name_give_two_recipes():
    names = {Recipe(network=f"{folder}/mine.py:Leaky").name for folder in "ab"}
    assert len(names) == 2
    assert all(Path(name).name == name for name in names)
