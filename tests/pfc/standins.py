"""ROI series written in the layout of the authors' files, as their loader describes it."""

from itertools import cycle

import hdf5storage
import numpy as np
from scipy.io import savemat

from taskgeom.pfc.bold.published import SIMULATED

# Spelt out, so that the tests do not take the layout from the code that they test.
FILES = {
    "vlPFC_L": ("AAL3", "F3TL"),
    "vlPFC_R": ("AAL3", "F3TR"),
    "OFC_LR": ("AAL", "OFC"),
    "preSMA_L": ("JuBrain", "preSMAL"),
    "preSMA_R": ("JuBrain", "preSMAR"),
}
MARKS = "fmri_supp/sess_mark_Lee2014.mat"


def roi_file(mask, subject):
    atlas, name = FILES[mask]
    return f"subj_masked_EPI/Lee2014/{atlas}/wra/{name}/subj_EPI_Lee2014_{name}_{int(subject)}.mat"


def save(path, variables, version):
    path.parent.mkdir(parents=True, exist_ok=True)
    if version == "7.3":
        hdf5storage.savemat(
            str(path), variables, store_python_metadata=False, truncate_existing=True
        )
    else:
        savemat(path, variables, do_compression=version == "7")


def subj(**matrices):
    """The toolbox's struct, with a pattern per matrix."""
    patterns = np.empty((1, len(matrices)), object)
    for at, (name, matrix) in enumerate(matrices.items()):
        header = {"description": "", "history": np.empty((0, 0))}
        patterns[0, at] = {"name": name, "header": header, "mat": matrix, "masked_by": "roi"}
    return {"subj": {"header": {"id": "Secretname"}, "patterns": patterns, "p": "epi_z"}}


def write_standins(root, group, versions=("7",)):
    """``group`` maps subjects to their RoiSeries, and they take the MAT ``versions`` in turn."""
    marks = np.zeros((24, 6))
    for (subject, series), version in zip(group.items(), cycle(versions)):
        marks[int(subject) - 1, 1 : len(series.lengths) + 1] = np.cumsum(series.lengths)
        for mask, bold in series.rois.items():
            last = bold[-series.lengths[-1] :].T.astype(float)
            contents = subj(epi=1000 + last, epi_z_5=last, epi_z=bold.T.astype(float), x=-last)
            save(root / roi_file(mask, subject), contents, version)
    save(root / MARKS, {"sess_mark_Lee2014": marks, SIMULATED: 1.0}, version)
