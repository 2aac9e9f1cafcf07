"""Two monkeys, and a test of their difference

Fascianelli et al. (Nature Communications, 2024) recorded prefrontal neurons while a cue told a
monkey to repeat its previous response or to shift. They found that one monkey codes the cue's shape
abstractly, and the other the rule.

The spike times are in the GitHub repository `ValeriaFascianelli/geometry-individual-differences`
(MIT), as pickles, which taskgeom never loads. This script expects a `.npz` file per monkey, with a
row for each neuron and trial. Its arrays are the `neuron`, the three factors, and the `counts` in
32 bins of 50 ms from 400 ms before the cue.

From 200 to 400 ms after the cue, CCGP is 0.87 for the shape in monkey 1, and 0.77 for the rule in
monkey 2. The other monkey is near chance in each. That is the paper's finding, in the neurons that
were recorded. **But the difference does not
[generalise to other neurons](../guide/neurons.md#compare-two-populations):** its p is 0.14 for the
shape, and 0.11 for the rule.

[Each neuron's shares of variance](../guide/neurons.md#look-at-single-neurons) show why. Two of
monkey 1's 205 neurons have over 60% of their variance from the shape, and the next has 20%. One of
monkey 2's 188 has 43% from the rule, and the next has 11%. By chance, such rare neurons often fall
into only one of two samples.
"""

import numpy as np
import pandas as pd

from taskgeom import compare_populations, measure_geometry, plot_geometry

factors, times, monkeys = ["rule", "previous", "shape"], range(-300, 1200, 200), {}
for name in ("monkey-1", "monkey-2"):
    data = dict(np.load(f"{name}.npz"))
    counts = data["counts"].reshape(-1, 8, 4).sum(axis=2)  # bins of 200 ms
    neurons = pd.DataFrame({factor: data[factor] for factor in factors}).groupby(data["neuron"])
    labels = [trials for _, trials in neurons]
    monkeys[name] = [counts[trials.index] for trials in labels], labels

options = {"measures": "ccgp", "times": times}
tables = [
    measure_geometry(*monkeys[name], factors, intervals=True, **options).assign(monkey=name)
    for name in monkeys
]
figure = plot_geometry(pd.concat(tables), hue="monkey")
for ax in figure.axes:
    ax.set_xlabel("Time from the cue (ms)")
figure.savefig("monkeys.png")

difference = compare_populations(monkeys, factors, permutations=100, **options)
print(difference.query("time == 300")[["target", "mean", "p"]].round(2).to_string(index=False))
