"""The authors' records and BOLD. Files that are already there are not fetched again."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from taskgeom.errors import InputError
from taskgeom.io.downloads import Remote, checksum, fetch, fetch_all, unpack
from taskgeom.io.osf import locate
from taskgeom.pfc.sources import MARKS, series_files

GITHUB = "https://api.github.com/"
RAW = {"Accept": "application/vnd.github.raw+json"}


def download_records(blobs: str, records: Iterable[Mapping[str, str]], folder: Path) -> list[Path]:
    """Fetch the scanning records among `published_records`, and name them by number."""
    # It lifts the limit of 60 requests an hour. requests drops it on a redirect to another host.
    token = os.environ.get("GITHUB_TOKEN", "").strip() if blobs.startswith(GITHUB) else ""
    headers = RAW | ({"Authorization": f"Bearer {token}"} if token else {})
    remotes = [
        Remote(
            f"{blobs}/{row['git_blob']}",
            folder / f"sub-{row['subject']}_fmri_info.mat",
            int(row["bytes"]),
            row["sha256"],
            headers,
        )
        for row in records
        if row.get("kind") != "pre"
    ]
    if wanted := [r for r in remotes if not r.path.exists() or checksum(r.path) != r.sha256]:
        fetch_all(wanted, "the authors' records", folder)
    return [remote.path for remote in remotes]


def download_bold(
    source: Mapping[str, Any], subjects: Iterable[str], rois: list[str], root: Path
) -> list[Path]:
    """Fetch some participants' ROI files and the session marks. ``source`` as in sources.yaml."""
    files = [file for subject in subjects for file in series_files(subject, rois).values()]
    wanted = [file for file in files if not (root / file).exists()]
    remotes = locate(source["storage"], source["folder"], wanted, root) if wanted else []
    if not (root / MARKS).exists():  # first, as the large files are of no use without it
        _download_marks(source["support"], root)
    if remotes:
        fetch_all(remotes, "the authors' BOLD", root)
    return [root / file for file in (MARKS, *files)]


def _download_marks(url: str, root: Path) -> None:
    archive = root / "support.zip"
    if not archive.exists():
        fetch(Remote(url, archive))
    try:
        unpack(archive, MARKS, 1, root, url)
    except InputError as error:
        kept = archive.replace(root / "support.failed.zip")  # so that the next run fetches anew
        raise InputError(f"{error} The archive is kept as {kept}.") from None
    archive.unlink()  # it also holds records that bear participants' names
