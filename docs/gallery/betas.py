"""A region of a 4-D image of betas

The first half of this script simulates what SPM, FSL or nilearn would give you: an image with one
volume per trial, and a table with one row per volume. The hand is coded in motor cortex, and the
speed is not. The second half measures two regions of the AAL atlas.

With your own files, keep only the second half. `mask` can also be an image of your own.
"""

import numpy as np
import pandas as pd
from nilearn import datasets, image

from taskgeom import measure_geometry, plot_geometry

rng, brain = np.random.default_rng(0), datasets.load_mni152_brain_mask(resolution=6)
cell = np.concatenate([rng.permutation(12) % 4 for run in range(6)])
labels = pd.DataFrame({"hand": cell % 2, "speed": cell // 2, "run": np.arange(72) // 12})
volumes = rng.normal(size=(*brain.shape, len(labels)))
motor = volumes[8:13, 19:24, 18:23]
motor += rng.normal(0, 0.25, size=(*motor.shape[:3], 2))[..., labels["hand"]]
image.new_img_like(brain, volumes).to_filename("betas.nii")
labels.to_csv("labels.tsv", sep="\t", index=False)

options = {"measures": ["decoding", "ccgp"], "intervals": True, "permutations": 200}
tables = [
    measure_geometry(
        "betas.nii", "labels.tsv", ["hand", "speed"], "run", mask="AAL", regions=region, **options
    ).assign(region=region)
    for region in ("Precentral_L", "Calcarine_L")
]
table = pd.concat(tables)
print(table[["region", "measure", "target", "value", "p"]].round(3).to_string(index=False))
figure = plot_geometry(table, hue="region")
figure.suptitle("Simulated data")
figure.savefig("betas.png")
