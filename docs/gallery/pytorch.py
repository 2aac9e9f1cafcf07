"""A PyTorch model, before and after training

This network sees a colour and a shape, and learns whether they match. Its hidden states go to
`measure_geometry` as they are, with a row per trial.

Before training, the network adds its inputs, so parallelism is near 1 and interaction near 0. The
task cannot be solved that way. Training turns about half of the variance into interaction.
"""

import pandas as pd
import torch

from taskgeom import measure_geometry, plot_geometry

torch.manual_seed(0)
colour, shape = torch.randint(3, (2, 300))
cues = torch.cat([torch.eye(3)[colour], torch.eye(3)[shape]], dim=1)
rnn, readout = torch.nn.GRU(6, 32), torch.nn.Linear(32, 2)


def last_states():  # trials × units, after five noisy steps
    return rnn(cues + 0.3 * torch.randn(5, *cues.shape))[0][-1]


def measure(stage):
    labels, measures = {"colour": colour, "shape": shape}, ["parallelism", "interaction"]
    table = measure_geometry(last_states(), labels, [*labels], measures=measures, intervals=True)
    return table.assign(stage=stage)


before = measure("untrained")
optimiser = torch.optim.Adam([*rnn.parameters(), *readout.parameters()], lr=0.02)
for _ in range(100):
    optimiser.zero_grad()
    torch.nn.functional.cross_entropy(readout(last_states()), (colour == shape).long()).backward()
    optimiser.step()
after = measure("trained")

figure = plot_geometry(pd.concat([before, after]), hue="stage")
figure.suptitle("A simulated network")
figure.savefig("pytorch.png")
