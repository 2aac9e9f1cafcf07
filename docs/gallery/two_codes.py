"""Is a code abstract?

Two simulated regions both code a colour and a shape. In the first, each factor has one direction
of its own. In the second, each combination of the two has an unrelated pattern.

Both factors can be decoded from both regions. But only in the first does a decoder that learnt the
colour from squares also work on circles. That is what
[CCGP](../reference/measures.md#ccgp) measures.
"""

import numpy as np
import pandas as pd

from taskgeom import measure_geometry, plot_geometry

rng, trial = np.random.default_rng(0), np.arange(160)
colour, shape = trial % 2, trial // 2 % 2
labels = {"colour": colour, "shape": shape, "run": trial // 32}
directions = rng.normal(0, 0.4, size=(4, 50))
codes = {
    "additive": directions[colour] + directions[2 + shape],
    "mixed": directions[2 * colour + shape],
}

options = {"measures": ["decoding", "ccgp", "parallelism"], "intervals": True}
tables = []
for region, code in codes.items():
    patterns = code + rng.normal(size=code.shape)  # trials × neurons
    table = measure_geometry(patterns, labels, ["colour", "shape"], group="run", **options)
    tables.append(table.assign(region=region))

figure = plot_geometry(pd.concat(tables), hue="region")
figure.suptitle("Simulated data")
figure.savefig("two_codes.png")
