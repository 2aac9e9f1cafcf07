"""One file out of a zip archive. No name from the archive reaches the disk or a message."""

import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath, PureWindowsPath

from taskgeom.download.files import part_of, writing
from taskgeom.errors import InputError

MAX_MEGABYTES = 100  # unpacked; the file that we want takes under one


def unpack_one(archive: Path, ending: PurePosixPath, target: Path, source: str) -> None:
    """Write the member whose path ends in ``ending`` to ``target``. Messages name ``source``."""
    part = part_of(target)
    try:
        with zipfile.ZipFile(archive) as zipped, writing(target):
            member = _find(zipped, ending, source)
            target.parent.mkdir(parents=True, exist_ok=True)
            with zipped.open(member) as packed, open(part, "wb") as file:
                shutil.copyfileobj(packed, file)
            part.replace(target)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError(
            f"{source} is no zip archive, or arrived damaged. Run the same command again."
        ) from None
    finally:
        part.unlink(missing_ok=True)


def _find(zipped: zipfile.ZipFile, ending: PurePosixPath, source: str) -> zipfile.ZipInfo:
    # Windows' rules take in both kinds of slash, and drives.
    paths = {member: PureWindowsPath(member.filename) for member in zipped.infolist()}
    if any(path.anchor or ".." in path.parts for path in paths.values()):
        raise InputError(
            f"{source} holds a path that leaves its folder, so nothing was unpacked. "
            "Tell the data's authors."
        )
    found = [m for m, path in paths.items() if path.parts[-len(ending.parts) :] == ending.parts]
    if len(found) != 1 or found[0].file_size > MAX_MEGABYTES * 10**6:
        raise InputError(
            f"{source} does not hold one {ending} of up to {MAX_MEGABYTES} MB. The files may have "
            "moved: docs/study2.md says how to fetch them by hand."
        )
    return found[0]
