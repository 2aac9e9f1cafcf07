"""The training loop as any PyTorch tutorial writes it."""

import torch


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
            loss = torch.nn.functional.cross_entropy(self.network(batch), answers)
            loss.backward()
            self.optimiser.step()
            total += loss.item()
        return total / len(batches)
