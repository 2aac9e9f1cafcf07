"""Real BOLD through the workflow's own masking and decoding."""

import nibabel as nib
import numpy as np
import pytest

from taskgeom.geometry.decoding import decoding
from taskgeom.geometry.svm.classifier import LinearSVM
from taskgeom.imaging.extraction import extract_rois
from tests.plain.designs import dataset


@pytest.mark.parametrize(
    ("first", "second", "reference"), [("face", "house", 0.9861), ("cat", "chair", 0.8611)]
)
def test_reference_accuracies(real_data, first, second, reference):
    folder = real_data / "haxby"
    runs = sorted(folder.glob("run-*_bold_1slice.nii.gz"))
    series = extract_rois(runs, {"slice": nib.load(folder / "mask_1slice.nii.gz")})
    assert series.rois["slice"].shape == (12 * 121, 530)
    assert not series.simulated

    category, run = np.loadtxt(folder / "volume_labels.txt", dtype=str, unpack=True)
    chosen = np.isin(category, [first, second])
    labels = (category[chosen] == first).astype(int)
    data = dataset(series.rois["slice"][chosen], run[chosen].astype(int), category=labels)
    (accuracy,) = decoding(data, "category", LinearSVM(rounds=1, rng=np.random.default_rng(0)))
    assert round(accuracy, 4) == reference
