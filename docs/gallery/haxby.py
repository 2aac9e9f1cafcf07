"""From BOLD in BIDS to decoding and a map

The data is one slice of participant 1 of Haxby et al. (Science, 2001; CC BY-SA 3.0), who saw eight
kinds of object in twelve runs. The script fetches it from PyMVPA's repository, and lays it out as
BIDS. The command `taskgeom patterns` then estimates one pattern per block.

The left panel shows which kinds a decoder confuses. The right one shows where in the slice faces
can be told from houses, with a sphere of 8 mm around each voxel. Chance is 0.5 there.
"""

import shutil
import subprocess
from pathlib import Path

import matplotlib.pyplot as plt
import pooch

from taskgeom import map_geometry, measure_geometry, plot_geometry

url = "https://raw.githubusercontent.com/PyMVPA/PyMVPA/master/mvpa2/data"
mask = pooch.retrieve(f"{url}/mask.nii.gz", None, "mask_1slice.nii.gz", ".")
Path("haxby/sub-1/func").mkdir(parents=True, exist_ok=True)
Path("haxby/task-objects_bold.json").write_text('{"RepetitionTime": 2.5}')
for run in range(1, 13):
    for name, end in [("bold_1slice.nii.gz", "bold.nii.gz"), ("bold_events.tsv", "events.tsv")]:
        source = f"{url}/haxby2001/sub001/BOLD/task001_run{run:03d}/{name}"
        file = pooch.retrieve(source, None, f"run-{run:02d}_{name}", ".")
        shutil.copyfile(file, f"haxby/sub-1/func/sub-1_task-objects_run-{run:02d}_{end}")

subprocess.run(["taskgeom", "patterns", "haxby", "--mask", mask, "--out", "slice"], check=True)
data = "slice/patterns.npy", "slice/labels.tsv", "trial_type", "run"
found = measure_geometry(*data, measures="decoding", permutations=200, details="confusion")
print(found["geometry"].round(3).to_string(index=False))
pair = {"trial_type": ["face", "house"]}
maps = map_geometry(*data, where=pair, mask="slice/voxels.nii.gz", radius=8)
accuracy = maps["decoding", "trial_type"].get_fdata()[:, :, 0]

figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
plot_geometry(found["confusion"], left)
shown = right.imshow(accuracy.T, origin="lower", vmin=0.5, vmax=1)
right.set(title="Faces against houses", xlabel="Voxel, along x", ylabel="Voxel, along y")
figure.colorbar(shown, label="Balanced accuracy", shrink=0.6, extend="min")
figure.savefig("haxby.png", dpi=130)
