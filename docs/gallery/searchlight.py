"""A searchlight over the whole brain

`map_geometry` measures a sphere around each voxel, and returns images that nilearn can draw. In
these simulated betas, the hand is coded in one patch of the left motor cortex.

One participant's map has no test. The threshold here only hides the lower accuracies. To test, give
[several participants' maps](../guide/fmri.md#test-a-group-in-python) to `compare`.
"""

import numpy as np
from nilearn import datasets, image, plotting

from taskgeom import map_geometry

rng, brain = np.random.default_rng(0), datasets.load_mni152_brain_mask(resolution=6)
hand = np.concatenate([rng.permutation(12) % 2 for run in range(6)])
labels = {"hand": hand, "run": np.arange(72) // 12}
volumes = rng.normal(size=(*brain.shape, len(hand)))
motor = volumes[8:13, 19:24, 18:23]
motor += rng.normal(0, 0.6, size=(*motor.shape[:3], 2))[..., hand]
betas = image.new_img_like(brain, volumes)

maps = map_geometry(betas, labels, "hand", "run", mask=brain, radius=9, rounds=1)
accuracy = image.math_img("np.nan_to_num(values)", values=maps["decoding", "hand"])
title = "Simulated data: accuracy for the hand, where it is above 0.75 (chance is 0.5)"
colours = {"vmin": 0.75, "vmax": 1, "cmap": "viridis"}
view = plotting.plot_stat_map(accuracy, threshold=0.75, draw_cross=False, **colours)
view.title(title, size=11, y=1.06, color="black", bgcolor="white")
view.savefig("searchlight.png", dpi=130, bbox_inches="tight")
