"""Neurons that were recorded one at a time

Here 20 simulated neurons each have their own trials, so they are joined into a
[pseudo-population](../guide/neurons.md#join-separate-sessions). From the cue on, each fires more
for one of two rules, whatever the shape.

The rule is decoded only after the cue. Its CCGP is as high, so its code is abstract. The shape
stays at chance.
"""

import numpy as np

from taskgeom import measure_geometry, plot_geometry

rng, times = np.random.default_rng(0), np.array([-300, -100, 100, 300])  # ms from the cue
patterns, labels = [], []
for neuron in range(20):
    rule, shape = rng.integers(2, size=(2, 80))
    rate = 4 + 2 * np.outer(rule == neuron % 2, times > 0)
    patterns.append(rng.poisson(rate))  # trials × times
    labels.append({"rule": rule, "shape": shape})

options = {"measures": ["decoding", "ccgp"], "intervals": True}
table = measure_geometry(patterns, labels, ["rule", "shape"], times=times, **options)
figure = plot_geometry(table)
for ax in figure.axes:
    ax.set_xlabel("Time from the cue (ms)")
figure.suptitle("Simulated data")
figure.savefig("pseudo_population.png")
