"""Models of distances, in a group

Twelve simulated participants each have their own code of four speeds, which lie along a line. We
ask which of two [models](../guide/fmri.md#test-models-of-distances) fits the distances between the
speeds: the line, or a split into slow and fast.

Both models correlate with the data, but only the line reaches the noise ceiling. The ceiling is how
well the true model would do, given how much the participants differ.
"""

import numpy as np
import pandas as pd

from taskgeom import compare, measure_geometry, plot_geometry

rng, speeds = np.random.default_rng(0), np.array([1, 2, 3, 4])
distances = {
    "line": np.subtract.outer(speeds, speeds) ** 2,
    "slow or fast": np.not_equal.outer(speeds > 2, speeds > 2).astype(int),
}
models = {name: pd.DataFrame(values, speeds, speeds) for name, values in distances.items()}

results = {}
for subject in range(12):
    speed = np.concatenate([rng.permutation(np.tile(speeds, 3)) for run in range(6)])
    labels = {"speed": speed, "run": np.arange(72) // 12}
    patterns = np.outer(speed, rng.normal(0, 0.15, size=60)) + rng.normal(size=(72, 60))
    options = {"measures": "rsa", "models": models, "details": "distances"}
    results[subject] = measure_geometry(patterns, labels, "speed", "run", **options)

tests = compare(results, between="target")
print(tests[["first", "second", "mean", "q"]].round(3).to_string(index=False))
figure = plot_geometry(results)
figure.suptitle("Simulated data")
figure.savefig("models.png")
