"""The training loop as any PyTorch tutorial writes it."""

import copy

import torch

from taskgeom.cpro.task import examples, make_trials


def training_set(context="throughout"):
    return examples(make_trials().query("split == 'train'"), context)


class LiteralNetwork(torch.nn.Module):
    """A copy of a network whose layer norm may have no parameters, and its update two biases."""

    def __init__(self, network, learnt_norm, second_bias):
        super().__init__()
        twin, units = copy.deepcopy(network), network.recurrent.in_features
        self.input, self.recurrent, self.readout = twin.input, twin.recurrent, twin.readout
        self.norm = torch.nn.LayerNorm(units, elementwise_affine=learnt_norm).double()
        if second_bias:
            self.recurrent.bias = torch.nn.Parameter(torch.linspace(-1, 1, units).double())
            self.input.bias.data -= self.recurrent.bias.data
        self.first_states, self.steps = twin.first_states, 0

    def forward(self, inputs):
        self.steps += 1
        state = self.first_states(len(inputs), self.steps)
        for shown in inputs.unbind(dim=1):
            state = self.norm(self.recurrent(state) + self.input(shown)).relu()
        return self.readout(state)


class EveryTime(torch.nn.Module):
    """A copy of a network, whose logits are (trials, responses, timepoints)."""

    def __init__(self, network):
        super().__init__()
        self.network = copy.deepcopy(network)

    def forward(self, inputs):
        return self.network.readout(torch.stack(self.network.states(inputs), dim=1)).mT


class PlainCells(torch.nn.Module):
    """A copy of a network around a cell, which steps every trial from PyTorch's own first state."""

    def __init__(self, network):
        super().__init__()
        self.cell, self.readout = copy.deepcopy((network.cell, network.readout))

    def forward(self, inputs):
        state = None
        for shown in inputs.unbind(dim=1):
            state = self.cell(shown, state)
        return self.readout(state[0] if isinstance(state, tuple) else state)


class PlainTrainer:
    def __init__(self, network, inputs, responses, optimiser, learning_rate, device="cpu"):
        self.network = network.to(device)
        self.inputs = torch.tensor(inputs, device=device)
        self.responses = torch.tensor(responses, device=device)
        kind = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[optimiser]
        self.optimiser = kind(network.parameters(), lr=learning_rate)
        self.batches = None

    def epoch(self, batches):
        if batches is not self.batches:  # so that a benchmark times the steps alone
            self.batches, order = batches, torch.tensor(batches)
            self.dealt = list(zip(self.inputs[order], self.responses[order], strict=True))
        total = 0.0
        for batch, answers in self.dealt:
            self.optimiser.zero_grad()
            loss = torch.nn.functional.cross_entropy(self.network(batch), answers, ignore_index=-1)
            loss.backward()
            self.optimiser.step()
            total += loss.item()
        return total / len(batches)
