"""A continuous variable, such as value

Two simulated regions code the value of food and of money. The first uses one axis for both, and the
second has an axis for each.

[Regression](../reference/measures.md#regression) reads the value from both regions. Only the common
axis still works when the regression is trained on one reward and tested on the other.
"""

import numpy as np
import pandas as pd

from taskgeom import measure_geometry, plot_geometry

rng = np.random.default_rng(0)
reward, value = rng.integers(2, size=200), rng.normal(size=200)
labels = {"reward": reward, "value": value, "run": np.arange(200) // 40}
axes = rng.normal(0, 0.2, size=(2, 100))

options = {"continuous": "value", "measures": ["regression", "regression_across"]}
tables = []
for region, axis in {"one axis": axes[0], "two axes": axes[reward]}.items():
    patterns = value[:, None] * axis + rng.normal(size=(200, 100))
    table = measure_geometry(patterns, labels, "reward", "run", intervals=True, **options)
    tables.append(table.assign(region=region))

figure = plot_geometry(pd.concat(tables), hue="region")
figure.suptitle("Simulated data")
figure.savefig("continuous.png")
