"""The authors' records and BOLD. Files that are already there are not fetched again."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from taskgeom.io.downloads import Remote, checksum, fetch, fetch_all, unpack_one
from taskgeom.io.osf import locate
from taskgeom.pfc.sources import MARKS, series_files

RAW = {"Accept": "application/vnd.github.raw+json"}


def download_records(blobs: str, records: Iterable[Mapping[str, str]], folder: Path) -> list[Path]:
    """Fetch the scanning records among the rows of records.tsv, and name them by number."""
    remotes = [
        Remote(
            f"{blobs}/{row['git_blob']}",
            folder / f"sub-{row['subject']}_fmri_info.mat",
            int(row["bytes"]),
            row["sha256"],
            RAW,
        )
        for row in records
        if row["kind"] == "fmri"
    ]
    if wanted := [r for r in remotes if not r.path.exists() or checksum(r.path) != r.sha256]:
        fetch_all(wanted, "the authors' records", folder)
    return [remote.path for remote in remotes]


def download_bold(
    source: Mapping[str, Any], subjects: Iterable[str], rois: list[str], root: Path
) -> list[Path]:
    """Fetch some participants' ROI files and the session marks. ``source`` as in sources.yaml."""
    files = [file for subject in subjects for file in series_files(subject, rois).values()]
    if wanted := [file for file in files if not (root / file).exists()]:
        remotes = locate(source["storage"], source["folder"], wanted, root)
        fetch_all(remotes, "the authors' BOLD", root)
    if not (root / MARKS).exists():
        archive = root / "support.zip"
        if not archive.exists():
            fetch(Remote(source["support"], archive))
        try:
            unpack_one(archive, MARKS, root / MARKS, source["support"])
        finally:  # it also holds records that bear participants' names
            archive.unlink()
    return [root / file for file in (MARKS, *files)]
