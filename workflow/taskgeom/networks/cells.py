"""Networks around a cell: a GRU, an LSTM, or a user's own module."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from taskgeom.errors import InputError, listing
from taskgeom.networks.own_code import blamed, file_and_name, run_file
from taskgeom.networks.rnn import Recurrent, State

CONTRACT = "docs/guide/networks.md says what a network needs."
# The functions that take a tensor on the CPU beside one on a GPU.
ACROSS_DEVICES = {
    *("to", "type_as", "copy_", "new_tensor"),
    *("expand_as", "view_as", "reshape_as", "broadcast_tensors"),
    *("__getitem__", "__setitem__", "index_put", "index_put_", "tensor_split"),
}


class Gated(nn.RNNCellBase):
    """PyTorch's cell, with each gate's weights drawn as those of `RNN` are."""

    scaled = ("weight_hh",)

    def reset_parameters(self) -> None:
        super().reset_parameters()
        nn.init.uniform_(self.weight_ih, -(self.input_size**-0.5), self.input_size**-0.5)
        nn.init.normal_(self.weight_hh, std=self.hidden_size**-0.5)


class GRU(Gated, nn.GRUCell):
    """A gated recurrent unit."""


class LSTM(Gated, nn.LSTMCell):
    """Long short-term memory. Its second variable is the memory cell."""

    variables = 2


CELLS: dict[str, type[nn.Module]] = {"gru": GRU, "lstm": LSTM}


class CellNetwork(Recurrent):
    """A cell with a linear readout.

    Args:
        cell: ``gru``, ``lstm``, or ``FILE.py:Class``.
        inputs, units, responses: The sizes of the input, the hidden state and the readout.
        scale: What multiplies the initial weights that the cell lists as ``scaled``.

    Example:
        >>> CellNetwork("gru", 20, 64, 4)(torch.zeros(5, 10, 20)).shape
        torch.Size([5, 4])
    """

    def __init__(
        self, cell: str, inputs: int, units: int, responses: int, scale: float = 1.0
    ) -> None:
        super().__init__()
        self.cell: Any = find_cell(cell)(inputs, units)
        self.readout = nn.Linear(units, responses)
        self.inputs, self.variables = inputs, getattr(self.cell, "variables", 1)
        for weights in self.layers()["recurrent"]:
            weights.data *= scale

    def step(self, shown: Tensor, state: State) -> State:
        if self.variables == 1:
            return (self.cell(shown, state[0]),)
        return tuple(self.cell(shown, state))

    def layers(self) -> dict[str, list[Tensor]]:
        others = dict(self.cell.named_parameters())
        scaled = getattr(self.cell, "scaled", None)
        if not (isinstance(scaled, list | tuple) and scaled and set(scaled) <= others.keys()):
            raise InputError(
                "its attribute scaled must list the recurrent weights, by their names among "
                f"{listing(others)}"
            )
        recurrent = [others.pop(name) for name in dict.fromkeys(scaled)]
        given = [weights for weights in others.values() if weights.shape[1:] == (self.inputs,)]
        return {"input": given, "recurrent": recurrent, "readout": [self.readout.weight]}


@cache
def find_cell(name: str) -> type[nn.Module]:
    """Return one of CELLS, or run FILE.py and return its Class."""
    if name in CELLS:
        return CELLS[name]
    file, wanted = file_and_name(name)
    found = {
        key: value
        for key, value in run_file(file).items()
        if isinstance(value, type) and issubclass(value, nn.Module)
    }
    if wanted not in found:
        raise InputError(f"the file has no nn.Module {wanted}. It has {listing(found) or 'none'}")
    return found[wanted]


def check_cell(name: str, inputs: int, units: int, device: str = "cpu") -> None:
    """Refuse a module that training or the analyses would fail on, or would get wrong.

    ``device`` is where it is to be trained. The check itself needs no GPU.
    """
    failing = partial(blamed, "network", name, CONTRACT)
    with torch.random.fork_rng(devices=[]):
        with failing("cannot be loaded"):
            find_cell(name)
        with failing(f"cannot be made as Class({inputs}, {units})"):
            network, twin = (_seeded(name, inputs, units) for _ in range(2))
            if not network.layers()["input"]:
                raise InputError(f"it needs input weights (n, {inputs}), outside of scaled")
            if not all(map(torch.equal, network.parameters(), twin.parameters())):
                raise InputError("no seed fixes its weights. Draw them with torch, not with NumPy")
        with failing("cannot take a step"):
            _check_step(network, torch.rand(6, inputs), units)
            if device != "cpu":
                _check_move(twin)


def _seeded(name: str, inputs: int, units: int) -> CellNetwork:
    torch.manual_seed(0)
    return CellNetwork(name, inputs, units, 2)


def _check_step(network: CellNetwork, shown: Tensor, units: int) -> None:
    state = tuple(torch.rand(len(shown), units) for _ in range(network.variables))
    after = network.step(shown, state)
    shapes = [variable.shape if isinstance(variable, Tensor) else None for variable in after]
    if shapes != [variable.shape for variable in state]:
        raise InputError(
            f"forward(shown, state) must return a state like the one that it gets: one tensor "
            f"(trials, {units}), or with variables = N a tuple of N"
        )
    some = network.step(shown[:2], tuple(variable[:2] for variable in state))
    if not all(torch.allclose(a[:2], b, atol=1e-5) for a, b in zip(after, some, strict=True)):
        raise InputError(
            "a trial's next state must follow from its own input and state alone. Take out noise, "
            "dropout, batch norm, and anything kept between calls"
        )
    network.states(shown[:, None].expand(-1, 3, -1))[-1].sum().backward()


def _check_move(network: CellNetwork) -> None:
    """Take two steps on ``meta``, a device whose tensors have shapes but no values."""
    watch = _LeftOnCpu(list(network.parameters()))
    # Code that reads a value, as item() does, fails on meta and is fine on a GPU.
    with suppress(Exception):
        network.to("meta")
        with watch:
            network.states(torch.empty(6, 2, network.inputs, device="meta"))
    if watch.fault:
        raise watch.fault


class _LeftOnCpu(TorchFunctionMode):
    """Notes a call that mixes devices. ``meta`` alone lets some pass, such as a matrix product."""

    def __init__(self, parameters: list[nn.Parameter]) -> None:
        super().__init__()
        # A GPU takes parameters in place, and so any list of them too. meta makes new ones.
        self.parameters = parameters
        self.fault: InputError | None = None

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        tensors = [*_tensors([*args, *kwargs.values()])]
        if func.__name__ not in ACROSS_DEVICES and any(tensor.is_meta for tensor in tensors):
            for tensor in tensors:
                moves = any(tensor is parameter for parameter in self.parameters)
                if tensor.is_cpu and tensor.ndim > 0 and not moves:  # a scalar may stay
                    self.fault = InputError(
                        f"a tensor of shape {tuple(tensor.shape)} would stay on the CPU while the "
                        "network is on the GPU. Keep it with self.register_buffer(name, tensor), "
                        "or make it with device=shown.device"
                    )
                    raise self.fault
        return func(*args, **kwargs)


def _tensors(arguments: list[Any] | tuple[Any, ...]) -> Iterator[Tensor]:
    for argument in arguments:
        if isinstance(argument, Tensor):
            yield argument
        elif isinstance(argument, list | tuple):
            yield from _tensors(argument)
