"""Training by plain stochastic gradient descent, on the fast path."""

import logging

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from taskgeom.cpro.backprop import Weights, backpropagate, descend, make_scratch, make_tree
from taskgeom.cpro.network import Network
from taskgeom.cpro.task import N_RESPONSES, encode, training_batches
from taskgeom.errors import InputError

log = logging.getLogger(__name__)


class Trainer:
    """Updates a network in place, through NumPy views of its parameters.

    ``inputs`` is (batches, trials, timepoints, inputs) and ``responses`` is (batches, trials).
    """

    def __init__(
        self,
        network: Network,
        inputs: NDArray[np.floating],
        responses: NDArray[np.int64],
        learning_rate: float,
    ) -> None:
        self.weights = Weights(*(p.detach().numpy() for p in network.parameters()))
        self.gradients = Weights(*map(np.zeros_like, self.weights))
        self.trees = [make_tree(x, y, N_RESPONSES) for x, y in zip(inputs, responses, strict=True)]
        self.scratch = make_scratch(self.trees, self.weights)
        self.learning_rate = learning_rate

    def epoch(self) -> float:
        """Take one step on each batch, in order, and return the mean loss before the steps."""
        loss = 0.0
        for tree in self.trees:
            loss += backpropagate(self.weights, tree, self.scratch, self.gradients)
            for weight, gradient in zip(self.weights, self.gradients, strict=True):
                descend(weight, gradient, self.learning_rate)
        return loss / len(self.trees)


@torch.no_grad()
def evaluate(network: Network, trials: pd.DataFrame) -> dict[str, float]:
    """Return the cross-entropy (nats) and the accuracy (0-1) on some trials."""
    # In pieces that stay in the processor's cache.
    logits = torch.cat([network(x) for x in torch.from_numpy(encode(trials)).split(512)])
    responses = torch.tensor(trials["response"].to_numpy())
    return {
        "loss": torch.nn.functional.cross_entropy(logits, responses).item(),
        "accuracy": (logits.argmax(dim=1) == responses).double().mean().item(),
    }


def train(
    network: Network, trials: pd.DataFrame, epochs: int, learning_rate: float, evaluate_every: int
) -> pd.DataFrame:
    """Train in place. Returns ``epoch split loss accuracy``; the last epoch is always there."""
    trainer = Trainer(network, *training_batches(trials), learning_rate)
    curve = []
    for epoch in range(epochs + 1):
        if epoch > 0 and not np.isfinite(trainer.epoch()):
            raise InputError(
                f"Training diverged in epoch {epoch}. Lower cpro.learning_rate ({learning_rate})."
            )
        if epoch % evaluate_every == 0 or epoch == epochs:
            for split, part in trials.groupby("split"):
                scores = evaluate(network, part)
                log.info(
                    "epoch %d of %d: %s accuracy %.3f", epoch, epochs, split, scores["accuracy"]
                )
                curve.append({"epoch": epoch, "split": split, **scores})
    return pd.DataFrame(curve)
