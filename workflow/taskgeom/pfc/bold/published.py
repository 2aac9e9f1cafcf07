"""From the authors' ROI files to ROI time series."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from taskgeom.errors import InputError
from taskgeom.imaging.series import RoiSeries, usable_voxels
from taskgeom.io.matlab import list_variables, read_matrix, read_pattern
from taskgeom.pfc.sources import MARKS, find_file, series_files

PATTERN = "epi_z"
# A file of this name beside the session marks says that the whole folder is simulated.
SIMULATED = "taskgeom_simulated"


def read_series(root: Path, subject: str, rois: Iterable[str], sessions: int) -> RoiSeries:
    """Read a participant's files one at a time. They are already detrended and z-scored."""
    marks_file = find_file(root, MARKS)
    files = {mask: find_file(root, file) for mask, file in series_files(subject, rois).items()}
    if missing := [path for path in (marks_file, *files.values()) if not path.is_file()]:
        raise InputError(
            f"sub-{subject} lacks {len(missing)} of {len(files) + 1} BOLD files, such as "
            f"{missing[0]}. Fetch them again (with bold: published, add --forcerun "
            "pfc_download_bold), or leave the ROI out with fmri.omit_rois."
        )
    marks = session_marks(marks_file, subject, sessions)
    series = {mask: _read_mask(path, mask, subject, marks) for mask, path in files.items()}
    simulated = SIMULATED in list_variables(marks_file)
    return RoiSeries(series, lengths=np.diff(marks).tolist(), simulated=simulated)


def session_marks(path: Path, subject: str, sessions: int) -> NDArray[np.int64]:
    """Return the number of volumes before each session, and after the last: (sessions + 1,)."""
    table = read_matrix(path, MARKS.stem).astype(np.float64)
    if not 1 <= int(subject) <= len(table):
        raise InputError(f"{path} has {len(table)} rows, so none for sub-{subject}. Restore it.")
    # The row is as wide as the longest study, and what fills the rest of it is never read.
    marks = table[int(subject) - 1, : sessions + 1]
    whole = len(marks) > sessions and np.isfinite(marks).all() and (marks == marks.round()).all()
    if not (whole and marks[0] == 0 and (np.diff(marks) > 0).all()):
        raise InputError(
            f"sub-{subject} has {sessions} sessions of behaviour, but the marks in {path} are "
            f"{' '.join(f'{mark:g}' for mark in marks)}. They must start at 0 and rise once a "
            "session. Check that both belong together."
        )
    return marks.astype(np.int64)


def _read_mask(
    path: Path, mask: str, subject: str, marks: NDArray[np.int64]
) -> NDArray[np.float32]:
    matrix = read_pattern(path, PATTERN)
    if matrix.shape[1] != marks[-1]:
        raise InputError(
            f"sub-{subject}: {path} holds {matrix.shape[0]} voxels by {matrix.shape[1]} volumes, "
            f"but the {len(marks) - 1} sessions of behaviour have {marks[-1]} volumes by "
            f"{MARKS.name}. Check that the files belong together."
        )
    series = np.ascontiguousarray(matrix.T, dtype=np.float32)
    series = np.compress(usable_voxels(np.split(series, marks[1:-1]), mask, path), series, axis=1)
    for number, session in enumerate(np.split(series, marks[1:-1]), start=1):
        mean, sd = np.median(np.abs(session.mean(axis=0))), np.median(session.std(axis=0))
        if mean > 0.1 or not 0.8 < sd < 1.25:
            raise InputError(
                f"sub-{subject}: session {number} of {path} is not z-scored: a typical voxel has "
                f"the mean {mean:.3g} and the SD {sd:.3g}. Check the pattern and the session marks."
            )
    return series
