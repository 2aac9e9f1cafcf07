"""The authors' records and BOLD. Files that are already there are not fetched again."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from taskgeom.errors import InputError
from taskgeom.io.archives import read_members
from taskgeom.io.downloads import (
    Remote,
    checksum,
    fetch,
    fetch_all,
    fetched,
    remove_parts,
    require_room,
    save,
)
from taskgeom.io.namesakes import find_by_name
from taskgeom.io.osf import BY_HAND, locate
from taskgeom.logs import progress
from taskgeom.pfc.sources import MARKS, published_records, series_files

GITHUB = "https://api.github.com/"
RAW = {"Accept": "application/vnd.github.raw+json"}


def download_records(blobs: str, records: Iterable[Mapping[str, str]], folder: Path) -> list[Path]:
    """Fetch the scanning records among `published_records`, and name them by number."""
    remotes = _record_remotes(blobs, records, folder)
    remove_parts(folder)
    if wanted := [remote for remote in remotes if not _is_there(remote)]:
        fetch_all(wanted, "the authors' records", folder)
    return [remote.path for remote in remotes]


def require_records(blobs: str, folder: Path) -> None:
    """Fetch one of the records that are missing, to learn within seconds whether all can be had."""
    remotes = _record_remotes(blobs, published_records(), folder)
    if first := next((remote for remote in remotes if not _is_there(remote)), None):
        try:
            fetch(first, retries=1)
        except InputError as error:
            raise InputError(
                f"This run needs study 2's records, and cannot download them.\n{error}\n"
                "There are two ways to go on without a download:\n"
                "  --config behaviour=FOLDER      a copy of the records (docs/reference/files.md)\n"
                "  --config behaviour=simulated   simulated people, who only test the workflow"
            ) from None


def _record_remotes(blobs: str, records: Iterable[Mapping[str, str]], folder: Path) -> list[Remote]:
    # It lifts the limit of 60 requests an hour. requests drops it on a redirect to another host.
    token = os.environ.get("GITHUB_TOKEN", "").strip() if blobs.startswith(GITHUB) else ""
    headers = RAW | ({"Authorization": f"Bearer {token}"} if token else {})
    return [
        Remote(
            url=f"{blobs}/{row['git_blob']}",
            path=folder / f"sub-{row['subject']}_fmri_info.mat",
            size=int(row["bytes"]),
            sha256=row["sha256"],
            headers=headers,
        )
        for row in records
        if row.get("kind") != "pre"
    ]


def _is_there(remote: Remote) -> bool:
    return remote.path.exists() and checksum(remote.path) == remote.sha256


def download_bold(
    source: Mapping[str, Any], subjects: Iterable[str], rois: list[str], root: Path
) -> list[Path]:
    """Fetch some participants' ROI files and the session marks. ``source`` as in sources.yaml.

    Wherever they lie on OSF, they take the authors' layout under ``root``.
    """
    files = [file for subject in subjects for file in series_files(subject, rois).values()]
    remove_parts(root)
    wanted = [file for file in (MARKS, *files) if not (root / file).exists()]
    remotes = locate(source["storage"], source["folder"], wanted, root) if wanted else {}
    wanted_series = [file for file in wanted if file != MARKS]
    if missing := [file for file in wanted_series if file not in remotes]:
        raise InputError(
            f"{source['storage']}{source['folder']} lacks {len(missing)} of {len(wanted_series)} "
            f"files, such as {missing[0].name}. {BY_HAND}"
        )
    # The marks come first, as the series are of no use without them.
    if MARKS in remotes:
        fetch(remotes.pop(MARKS))
    elif MARKS in wanted:
        require_room([*remotes.values()], "the authors' BOLD", root)  # the archive may be large
        _unpack_marks(source["support"], root)
    if remotes:
        fetch_all([*remotes.values()], "the authors' BOLD", root)
    return [root / file for file in (MARKS, *files)]


def _unpack_marks(url: str, root: Path) -> None:
    progress.info("Downloading the authors' support archive, for its session marks.")
    by_hand = f"Then copy the authors' {MARKS.name} to {root / MARKS}."
    # The archive is never kept, since it also holds records that bear participants' names.
    with fetched(Remote(url, root / "support.zip")) as archive:
        members = read_members(archive, MARKS.name, url, by_hand)
    marks = find_by_name(MARKS, members, url, f"Fetch it by hand, and choose one. {by_hand}")
    if marks is None:
        raise InputError(
            f"Neither the OSF folder nor {url} holds {MARKS.name}. Look for it in the OSF project, "
            f"or ask its authors. {by_hand}"
        )
    save(marks, root / MARKS)
