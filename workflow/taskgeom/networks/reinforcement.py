"""Small networks that learn from reward, by advantage actor-critic (Mnih et al., 2016)."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn

LEARNING_RATE = 0.01  # Adam's, at the start. It falls linearly to 0.
ENTROPY_BONUS = 0.1  # in units of reward. It falls likewise, and keeps early habits from setting.


class Actor(nn.Module):
    """One layer of ReLUs over embedded inputs, or with ``recurrent`` a GRU.

    From the layer it reads the actions' logits, and the reward that it expects.
    """

    def __init__(self, inputs: int, units: int, actions: int, recurrent: bool) -> None:
        super().__init__()
        self.units, self.recurrent = units, recurrent
        if recurrent:
            self.layer: nn.Module = nn.GRUCell(inputs, units)
        else:
            self.layer = nn.Linear(inputs, units)
            nn.init.normal_(self.layer.weight)  # as an embedding's are
        self.readout = nn.Linear(units, actions + 1)

    def forward(self, shown: Tensor, state: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        """Map (players, inputs) to the state (players, units), the logits and the value."""
        state = self.layer(shown, state) if self.recurrent else self.layer(shown).relu()
        read = self.readout(state)
        return state, read[:, :-1], read[:, -1]


class Experience(NamedTuple):
    """Some choices, in any shape. The logits have a further axis for the actions."""

    logits: Tensor
    values: Tensor
    actions: Tensor
    returns: Tensor  # the reward that followed from each choice


def reinforce(actor: Actor, experiences: Iterable[Experience], updates: int) -> None:
    """Take a gradient step on each experience. The next must come from the actor as it then is."""
    optimiser = torch.optim.Adam(actor.parameters(), LEARNING_RATE, fused=True)
    for update, experience in zip(range(updates), experiences, strict=False):
        left = 1 - update / updates
        policy = torch.distributions.Categorical(logits=experience.logits, validate_args=False)
        advantage = experience.returns - experience.values
        gain = policy.log_prob(experience.actions) * advantage.detach()
        loss = advantage**2 / 2 - gain - left * ENTROPY_BONUS * policy.entropy()
        optimiser.param_groups[0]["lr"] = left * LEARNING_RATE
        optimiser.zero_grad()
        loss.mean().backward()
        optimiser.step()
