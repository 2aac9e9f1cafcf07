"""A simulated group whose code for one factor follows a score."""

import numpy as np
import yaml

from tests.imaging.datasets import SHAPE, write_image, write_participant, write_tsv

EFFECTS = {"01": 0.6, "02": 1.0, "p3": 2.0, "04": 5.0}


def write_group(folder, **further):
    """Write the dataset, its masks and scores, and the config own.yaml."""
    rng = np.random.default_rng(0)
    coding = np.indices(SHAPE)[0] < 2
    for runs, (subject, effect) in zip([3, 4, 3, 5], EFFECTS.items(), strict=True):
        write_participant(folder / "my study", subject, rng, runs, effect)
        write_image(folder / f"masks/sub-{subject}.nii", coding)
    write_image(folder / "masks/atlas.nii", 2 - coding)
    scores = {
        "participant_id": [f"sub-{s}" for s in EFFECTS],
        "=skill": np.log([*EFFECTS.values()]),
        "site": ["=here", "=here", "there", "there"],
    }
    write_tsv(folder / "scores.tsv", scores)
    rois = {
        "coding": {"mask": "masks/sub-{subject}.nii"},
        "silent": {"mask": "masks/atlas.nii", "labels": [2]},
    }
    bids = {"factors": ["a", "b"], "rois": rois, "scores": "scores.tsv", "rounds": 1}
    bids |= further
    (folder / "own.yaml").write_text(yaml.safe_dump({"bold": "my study", "bids": bids}))
    return folder
