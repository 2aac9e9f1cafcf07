"""The events of the 96 people who did C-PRO for Ito et al. (2017)."""

import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from taskgeom.errors import InputError
from taskgeom.io.downloads import MOVED, Remote, checksum, fetch, part_of, unpack

EVENTS = PurePosixPath("sub-*/ses-*/func/sub-*_task-cpro_*events.tsv")


def download_events(source: Mapping[str, Any], folder: Path) -> list[Path]:
    """Fetch the events, unless they are there. ``source`` is as in sources.yaml."""
    if _digest(folder) != source["sha256"]:
        url, archive, unchecked = source["archive"], folder.with_suffix(".zip"), part_of(folder)
        fetch(Remote(url, archive))
        try:
            unpack(archive, EVENTS, source["files"], unchecked, url)
            # The events are checked and not the archive, whose bytes GitHub does not keep stable.
            if _digest(unchecked) != source["sha256"]:
                raise InputError(f"{url}: its events have the wrong checksum. {MOVED}")
            shutil.copytree(unchecked, folder, dirs_exist_ok=True)
        finally:
            archive.unlink()  # one of its other files names a person
            shutil.rmtree(unchecked, ignore_errors=True)
    return sorted(folder.glob(str(EVENTS)))


def _digest(folder: Path) -> str:
    checksums = map(checksum, sorted(folder.glob(str(EVENTS))))
    return hashlib.sha256("".join(checksums).encode()).hexdigest()
