"""Rich and lazy networks on a task of your own

One function describes the task. Here a cue says whether to report the colour or the shape of a
stimulus that comes later. The workflow trains networks with small and with large initial weights,
and follows each factor's geometry through the trial.

This is one of five figures in `results/experiment/report.html`. To keep the run short, the networks
are small and few. [The guide](../guide/networks.md#train-on-a-task-of-your-own) has the details.
"""

import shutil
import subprocess
from pathlib import Path

import numpy as np


def choose(rng):
    cue, colour, shape = rng.integers(2, size=(3, 800))
    inputs = rng.normal(0, 0.3, size=(800, 4, 3))  # trials × times × inputs
    inputs[:, 0, 0] += 2 * cue - 1
    inputs[:, 2, 1:] += 2 * np.column_stack([colour, shape]) - 1
    return {
        "inputs": inputs,
        "targets": np.where(cue, colour, shape),
        "labels": {"cue": cue, "colour": colour, "shape": shape},
        "held_out": np.arange(800) >= 640,
        "times": ["cue", "delay", "stimulus", "choice"],
    }


CONFIG = """
experiment:
  task: own_task.py:choose
  factors: [cue, colour, shape]
  scales: [0.01, 3]
  seeds: 3
  units: 32
  epochs: 400
"""

if __name__ == "__main__":
    Path("own_task.yaml").write_text(CONFIG)
    subprocess.run(["taskgeom", "run", "experiment", "--configfile", "own_task.yaml"], check=True)
    shutil.copy("results/experiment/figures/experiment_geometry.png", "own_task.png")
