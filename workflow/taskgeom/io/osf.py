"""The files of a folder on OSF, through its storage service, WaterButler.

OSF can also send a folder as one zip. But it packs that as it goes, so the zip has no size and no
checksum, and a cut loses all of it. Single files have both, and a cut loses one.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from taskgeom.errors import InputError
from taskgeom.io.downloads import Remote, fetched
from taskgeom.io.namesakes import find_by_name

BY_HAND = "docs/reference/files.md says how to fetch the files by hand."

Entry = dict[str, Any]  # the attributes of a file or folder, as WaterButler lists them


def locate(
    storage: str, folder: str, wanted: Iterable[PurePosixPath], root: Path
) -> dict[PurePosixPath, Remote]:
    """Find files by name, at any depth below an OSF folder. Those that it lacks are left out.

    ``folder`` is an id between slashes. Each file will go to its wanted path under ``root``.
    """
    remotes = {}
    try:
        files = list(_walk(storage, folder, root))
        for path in wanted:
            if entry := find_by_name(path, files, f"{storage}{folder}", BY_HAND, same=_same):
                remotes[path] = Remote(
                    url=f"{storage}{entry['path']}",
                    path=root / path,
                    size=int(entry["size"]),
                    sha256=_sha256(entry),
                )
    except (KeyError, TypeError, AttributeError, json.JSONDecodeError):
        raise InputError(f"{storage}{folder} sent no list of files. {BY_HAND}") from None
    return remotes


def _walk(storage: str, top: str, root: Path) -> Iterator[tuple[PurePosixPath, Entry]]:
    """Yield each file's path by names. An entry's own ``path`` is an id, and holds no name."""
    waiting, seen = [(top, PurePosixPath())], {top}
    while waiting:
        folder, folder_path = waiting.pop()
        with fetched(Remote(f"{storage}{folder}?meta=", root / "list of files")) as file:
            listed = json.loads(file.read_text("utf-8", errors="replace"))["data"]
        for entry in (child["attributes"] for child in listed):
            if entry["kind"] == "file":
                yield folder_path / entry["name"], entry
            elif entry["path"] not in seen:
                seen.add(entry["path"])
                waiting.append((entry["path"], folder_path / entry["name"]))


def _sha256(entry: Entry) -> str | None:
    sha256: str | None = entry.get("extra", {}).get("hashes", {}).get("sha256")
    return sha256


def _same(first: Entry, second: Entry) -> bool:
    return _sha256(first) is not None and _sha256(first) == _sha256(second)
