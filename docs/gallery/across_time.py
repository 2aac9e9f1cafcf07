"""Does a code last, or change over time?

With `cross_time=True`, the decoder of each time is tested at every other time. In these simulated
sensors, the cue has one pattern throughout the trial, which gives a square. The stimulus has a
pattern that keeps changing, which gives a diagonal.

MNE's `Epochs` can take the array's place.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from taskgeom import measure_geometry, plot_geometry

rng, times = np.random.default_rng(0), np.arange(-200, 801, 50)  # ms
cue, stimulus = rng.integers(2, size=(2, 200))
lasting = rng.normal(0, 0.4, size=(2, 30, 1))
changing = gaussian_filter1d(rng.normal(size=(2, 30, len(times))), 1.5)
signal = (lasting[cue] + changing[stimulus]) * (times > 0)
patterns = signal + rng.normal(size=signal.shape)  # trials × sensors × times

labels = {"cue": cue, "stimulus": stimulus}
options = {"measures": "decoding", "times": times, "cross_time": True, "rounds": 2}
table = measure_geometry(patterns, labels, ["cue", "stimulus"], **options)
figure = plot_geometry(table)
figure.suptitle("Simulated data, with times in ms")
figure.savefig("across_time.png")
