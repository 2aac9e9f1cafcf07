"""Objects in temporal cortex: a figure for a paper

Zhang et al. (PNAS, 2011) recorded 132 neurons in monkeys' inferior temporal cortex, and showed
seven objects at three positions. Their rasters are part of the R package NeuroDecodeR (GPL-3):

```sh
commit=826e2119a69d7879c3f58c75854272324dead2a7
curl -fsSL https://github.com/emeyers/NeuroDecodeR/archive/$commit.tar.gz | tar -xz
mv NeuroDecodeR-$commit/data-raw/raster/Zhang_Desimone_7object_raster_data_mat rasters
```

Each file has one neuron's trials, in bins of 1 ms. We sum those into sliding bins of 100 ms, train
at the upper position, and test at each position. The last line prints a methods paragraph.

- **a** The object is decoded from about 100 ms on, also at positions that the decoder never saw.
  Dots mark p ≤ 0.05, corrected over the times. The dotted line is chance.
- **b** The accuracy rises with the number of neurons. Bands are the SD between 20 random subsets.
- **c** The objects' mean patterns part from a common start, and end at the dots.
"""

import glob, matplotlib.pyplot as plt, numpy as np, scipy.io
from taskgeom import describe, measure_geometry, plot_geometry

files = [scipy.io.loadmat(name, simplify_cells=True) for name in sorted(glob.glob("rasters/*.mat"))]
labels, times = [file["raster_labels"] for file in files], np.arange(-150, 451, 25)
bins = np.abs(np.arange(-499.5, 500)[:, None] - times) < 50  # 100 ms around each time
counts = [file["raster_data"] @ bins.astype(float) for file in files]
late = [file["raster_data"][:, 600:].sum(axis=1) for file in files]  # from 100 to 500 ms
plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False})
figure, (a, b, c) = plt.subplots(1, 3, figsize=(12, 4), layout="constrained")

for position in ("upper", "middle", "lower"):
    sets = {"where": {"stimulus_position": "upper"}, "test_where": {"stimulus_position": position}}
    table = measure_geometry(counts, labels, "stimulus_ID", times=times, permutations=99, **sets)
    curve = measure_geometry(late, labels, "stimulus_ID", sizes=[4, 8, 16, 32, 64, 128], **sets)
    plot_geometry(table.assign(tested=position), a, hue="tested")
    plot_geometry(curve.assign(tested=position), b, hue="tested")
options = {"times": times, "measures": "decoding", "rounds": 1, "details": "trajectories"}
plot_geometry(measure_geometry(counts, labels, "stimulus_ID", **options)["trajectories"], c)
a.set(title="a  Trained at the upper position", xlabel="Time from the image (ms)")
b.set(title="b  From 100 to 500 ms", xlabel="Number of neurons")
c.set(title="c  Each object's trajectory")
figure.savefig("objects.png", dpi=200)
print(describe(table))
