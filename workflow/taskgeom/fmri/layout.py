"""Where the authors' BOLD files lie, from the folder that they are unpacked in."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from taskgeom.errors import InputError
from taskgeom.resources import RESOURCES, read_yaml

SERIES = "subj_masked_EPI"
MARKS = PurePosixPath("fmri_supp/sess_mark_Lee2014.mat")


@cache
def published_bold() -> dict[str, Any]:
    """Return what resources/sources.yaml says of the BOLD."""
    source: dict[str, Any] = read_yaml(RESOURCES / "sources.yaml")["bold"]
    return source


def series_files(subject: str, rois: Iterable[str]) -> dict[str, PurePosixPath]:
    """Return a participant's file for each mask of some ROIs, by names like ``vlPFC_L``."""
    files = {}
    for roi in rois:
        atlas, sides = (published_bold()["rois"][roi][key] for key in ("atlas", "sides"))
        for side, name in sides.items():
            file = f"subj_EPI_Lee2014_{name}_{int(subject)}.mat"
            files[f"{roi}_{side}"] = PurePosixPath(SERIES, "Lee2014", atlas, "wra", name, file)
    return files


def find_root(path: Path) -> Path:
    """Return the folder that holds the series and the marks, given it or a folder near it."""
    for root in (path, path / "data", path.absolute().parent if path.name == SERIES else path):
        if (root / SERIES).is_dir():
            if not (root / MARKS).is_file():
                raise InputError(
                    f"bold: {root / MARKS} is missing. It is in {published_bold()['support']}."
                )
            return root
    fix = "Unzip it first." if path.suffix.lower() == ".zip" else "docs/study2.md shows the layout."
    raise InputError(
        f"bold: {path} has no folder {SERIES}, as the authors' files do, or sub-*, as BIDS "
        f"does. {fix}"
    )
