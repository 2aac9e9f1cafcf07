"""The events of the 96 people who did C-PRO for Ito et al. (2017)."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from taskgeom.errors import InputError
from taskgeom.io.archives import read_members
from taskgeom.io.downloads import MOVED, Remote, fetched, remove_parts, save
from taskgeom.logs import progress

EVENTS = PurePosixPath("sub-*/ses-*/func/sub-*_task-cpro_*events.tsv")


def download_events(source: Mapping[str, Any], folder: Path) -> list[Path]:
    """Fetch the events, unless they are there. ``source`` is as in sources.yaml."""
    remove_parts(folder)
    if _digest(file.read_bytes() for file in _events_in(folder)) != source["sha256"]:
        for path, contents in _fetch_events(source, folder).items():
            save(contents, path)
    return _events_in(folder)


def _fetch_events(source: Mapping[str, Any], folder: Path) -> dict[Path, bytes]:
    """Return the checked contents of each file, by the path that it takes in ``folder``."""
    url = source["archive"]
    progress.info("Downloading the people's events into %s.", folder)
    # The archive is never kept, since one of its other files names a person.
    with fetched(Remote(url, folder / "people.zip")) as archive:
        members = read_members(archive, str(EVENTS), url, "Then give its folder as people.data.")
    depth = len(EVENTS.parts)
    events = {folder.joinpath(*path.parts[-depth:]): contents for path, contents in members}
    if len(events) != source["files"]:
        raise InputError(f"{url} holds {len(events)} of {source['files']} {EVENTS}. {MOVED}")
    # The events are checked and not the archive, whose bytes GitHub does not keep stable.
    if _digest(events[path] for path in sorted(events)) != source["sha256"]:
        raise InputError(f"{url}: its events have the wrong checksum. {MOVED}")
    return events


def _events_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(str(EVENTS)))


def _digest(files: Iterable[bytes]) -> str:
    checksums = (hashlib.sha256(contents).hexdigest() for contents in files)
    return hashlib.sha256("".join(checksums).encode()).hexdigest()
