"""The training loop as any PyTorch tutorial writes it."""

import torch


def train_epoch(network, inputs, responses, learning_rate):
    optimiser = torch.optim.SGD(network.parameters(), lr=learning_rate)
    total = 0.0
    for batch, answers in zip(torch.from_numpy(inputs), torch.from_numpy(responses), strict=True):
        optimiser.zero_grad()
        loss = torch.nn.functional.cross_entropy(network(batch), answers)
        loss.backward()
        optimiser.step()
        total += loss.item()
    return total / len(inputs)
