"""nilearn's searchlight, with the folds, scaling and classifier of `map_geometry`."""

import warnings

import nibabel as nib
import numpy as np
from nilearn.decoding import SearchLight
from nilearn.masking import unmask
from sklearn.model_selection import LeaveOneGroupOut
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def searchlight(patterns, y, runs, mask, radius, centres):
    model = make_pipeline(StandardScaler(), SVC(kernel="linear"))
    chosen = nib.Nifti1Image(centres.astype(np.uint8), mask.affine)
    with warnings.catch_warnings(action="ignore"):
        light = SearchLight(mask, chosen, radius, model, cv=LeaveOneGroupOut())
        return light.fit(
            unmask(patterns, mask), np.unique(y, return_inverse=True)[1], np.asarray(runs, int)
        ).scores_
