"""The files of a folder on OSF, through its storage service, WaterButler.

OSF can also send a folder as one zip. But it packs that as it goes, so the zip has no size and no
checksum and cannot resume. Single files have all three.
"""

from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import requests

from taskgeom.errors import InputError
from taskgeom.io.downloads import Remote, Setback, get, persist

LABEL = "OSF's list of files"
BY_HAND = "docs/study2.md says how to fetch the files by hand."
DEPTH = 4  # a path's last parts tell the files apart, whichever folder the list starts at


def locate(
    storage: str, folder: str, wanted: Collection[PurePosixPath], root: Path
) -> list[Remote]:
    """Find files below an OSF folder. Each will go to its wanted path under ``root``."""
    on_the_way = {part for path in wanted for part in path.parent.parts}
    try:
        found = dict(_walk(storage, folder, (), on_the_way))
        if missing := [path for path in wanted if path.parts[-DEPTH:] not in found]:
            raise InputError(
                f"{storage}{folder} lacks {len(missing)} of {len(wanted)} files, such as "
                f"{missing[0]}. {BY_HAND}"
            )
        entries = {path: found[path.parts[-DEPTH:]] for path in wanted}
        return [_remote(storage, entry, root / path) for path, entry in entries.items()]
    except (KeyError, TypeError, requests.JSONDecodeError):
        raise InputError(f"{storage}{folder} sent no list of files. {BY_HAND}") from None


def _walk(
    storage: str, folder: str, parts: tuple[str, ...], on_the_way: set[str]
) -> Iterator[tuple[tuple[str, ...], Any]]:
    for item in persist(lambda: _list(f"{storage}{folder}?meta="), LABEL):
        entry = item["attributes"]
        path = (*parts, entry["name"])
        if entry["kind"] == "file":
            yield path[-DEPTH:], entry
        elif entry["name"] in on_the_way and entry["name"] not in parts:
            yield from _walk(storage, entry["path"], path, on_the_way)


def _list(url: str) -> Any:
    with get(url, LABEL) as response:
        try:
            return response.json()["data"]
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            raise Setback("the connection was cut") from None


def _remote(storage: str, entry: Any, path: Path) -> Remote:
    hashes = entry.get("extra", {}).get("hashes", {})
    return Remote(f"{storage}{entry['path']}", path, int(entry["size"]), hashes.get("sha256"))
