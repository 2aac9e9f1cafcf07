"""BIDS datasets: Haxby's real BOLD, and small ones whose every value is known."""

import json
import shutil

import nibabel as nib
import numpy as np
import pandas as pd
from nilearn.glm.first_level import compute_regressor

from taskgeom.imaging.series import SIMULATED
from tests.plain.designs import make_labels

AFFINE = np.diag([3.0, 3, 3, 1])
SHAPE = (4, 3, 2)


def write_json(path, **fields):
    path.write_text(json.dumps(fields))


def write_tsv(path, table):
    pd.DataFrame(table).to_csv(path, sep="\t", index=False, na_rep="n/a")


def write_image(path, values, affine=AFFINE, tr=2.0, unit="sec"):
    image = nib.Nifti1Image(np.asarray(values, np.float32), affine)
    if image.ndim == 4:
        image.header.set_zooms((*image.header.get_zooms()[:3], tr))
        image.header.set_xyzt_units("mm", unit)
        image.header["descrip"] = SIMULATED
    path.parent.mkdir(parents=True, exist_ok=True)
    image.to_filename(path)
    return path


def write_haxby(source, root, runs=12):
    (func := root / "sub-1/func").mkdir(parents=True)
    for run in (f"run-{number:02d}" for number in range(1, runs + 1)):
        for ours, theirs in (("bold.nii.gz", "1slice.nii.gz"), ("events.tsv", "events.tsv")):
            shutil.copyfile(source / f"{run}_bold_{theirs}", func / f"sub-1_task-view_{run}_{ours}")
    shutil.copyfile(source / "mask_1slice.nii.gz", root / "mask.nii.gz")
    write_json(root / "task-view_bold.json", RepetitionTime=2.5)
    return root


def write_participant(root, subject, rng, runs=2, effect=1.0):
    """A 2 × 2 design. The half of the image with x < 2 codes the factor a, and nothing codes b."""
    code = effect * rng.standard_normal((2, *SHAPE))
    code[:, 2:] = 0
    for run in range(1, runs + 1):
        events = make_labels(rng, (2, 2), runs=1, repeats=3).drop(columns="run")
        events = events.assign(onset=10 + 12.0 * np.arange(12), duration=4.0)
        times = 2.0 * np.arange(80 + 3 * run)
        bold = 100 + rng.standard_normal((*SHAPE, len(times)))
        for level, level_events in events.groupby("a"):
            boxcars = level_events[["onset", "duration"]].assign(height=1).to_numpy().T
            bold += code[level][..., None] * compute_regressor(boxcars, "spm", times)[0][:, 0]
        stem = f"sub-{subject}/func/sub-{subject}_task-game_run-{run:02d}"
        write_image(root / f"{stem}_bold.nii.gz", bold)
        write_tsv(root / f"{stem}_events.tsv", events)
    write_json(root / "task-game_bold.json", RepetitionTime=2.0)
