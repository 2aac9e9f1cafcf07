"""What the subcommands share."""

import argparse
import hashlib
import logging
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from taskgeom.errors import InputError

log = logging.getLogger(__name__)


def path(text: str) -> Path:
    """Read a path, where ``~`` is the home folder."""
    return Path(text).expanduser()


def assignment(text: str) -> tuple[str, str]:
    """Read KEY=VALUE."""
    key, sign, value = text.partition("=")
    if not (key and sign and value):
        raise argparse.ArgumentTypeError(f"{text!r} is not like KEY=VALUE")
    return key, value


# The keywords of an option such as --where kind=face,house, which may be given again.
VALUES_OF_A_COLUMN: dict[str, Any] = {
    "type": assignment,
    "action": "append",
    "default": [],
    "metavar": "COLUMN=A,B",
}


def yes_or_no(text: str) -> tuple[str, bool]:
    """Read KEY=yes or KEY=no."""
    key, value = assignment(text)
    if value.lower() not in ("yes", "no"):
        raise argparse.ArgumentTypeError(f"{text!r} is not like {key}=yes or {key}=no")
    return key, value.lower() == "yes"


def by_key(assignments: list[tuple[str, str]]) -> dict[str, list[str]]:
    """Gather the values of each key, from A,B and from a key that is given again."""
    values: dict[str, list[str]] = {}
    for key, value in assignments:
        values.setdefault(key, []).extend(value.split(","))
    return values


def prepare_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written before the work, not after it."""
    existing = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise InputError(f"{existing} is not a folder that can be written to. Change --out.")


def write_folder(
    folder: Path, writers: Mapping[str, Callable[[Path], object]], command: str
) -> None:
    """Write files by name. The command's earlier ones give way only once the new ones are whole.

    A hidden list has their checksums, so that a user's own file or edit is never deleted.
    """
    parts = {name: folder / f".{os.getpid()}.{name}" for name in writers}
    listed = folder / f".taskgeom-{command}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, write in writers.items():
            write(parts[name])
        earlier = listed.read_bytes().splitlines() if listed.is_file() else []
        names = {line.partition(b" ")[2] for line in earlier}
        for file in folder.iterdir():
            if os.fsencode(file.name) in names and file.is_file() and file.name not in writers:
                if _entry(file) in earlier:
                    file.unlink()
                else:
                    log.warning("%s is from an earlier run. It was edited, so it stays.", file)
        for name, part in parts.items():
            part.replace(folder / name)
        listed.write_bytes(b"\n".join(_entry(folder / name) for name in writers))
    except OSError as error:
        cause = error.strerror or "there is no room"  # NumPy reports that without its number
        raise InputError(f"{folder} cannot be written: {cause}. Make room.") from None
    finally:
        for part in parts.values():
            if part.exists():
                part.unlink()


def _entry(file: Path) -> bytes:
    with open(file, "rb") as contents:
        return os.fsencode(f"{hashlib.file_digest(contents, 'sha256').hexdigest()} {file.name}")
