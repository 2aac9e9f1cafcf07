"""A few members of a zip archive, without the others' names reaching the disk or a message.

Pooch's Unzip does not serve: it needs whole paths, logs them, and writes the archive's own folders.
"""

import lzma
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from taskgeom.errors import InputError

MAX_MEGABYTES = 100  # of the members that are read; the archive may have any size
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


def read_members(
    archive: Path, pattern: str, source: str, by_hand: str
) -> list[tuple[PurePosixPath, bytes]]:
    """Return the path and the contents of each member whose path ends in a glob ``pattern``.

    Messages call the archive ``source``, and ``by_hand`` is their sentence on how to do without.
    """
    # No error is chained or quoted, since zipfile's spell out members' names.
    try:
        with zipfile.ZipFile(archive) as zipped:
            members = [member for member in zipped.infolist() if _path(member).match(pattern)]
            if sum(member.file_size for member in members) <= MAX_MEGABYTES * 10**6:
                return [(_path(member), zipped.read(member)) for member in members]
    except RuntimeError:  # which includes NotImplementedError
        raise InputError(
            f"{source} is encrypted, or packed by a method that Python cannot unpack, such as "
            f"Deflate64. Fetch it by hand, and unpack it with unzip or 7-Zip. {by_hand}"
        ) from None
    except DAMAGE:
        raise InputError(
            f"{source} is no zip archive, or arrived damaged. Run the same command again. If it "
            f"recurs, fetch and unpack it by hand. {by_hand}"
        ) from None
    raise InputError(
        f"{source} holds over {MAX_MEGABYTES} MB as {pattern}, which is far too much. Fetch it by "
        f"hand, and check it. {by_hand}"
    )


def _path(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))  # as some tools on Windows write it
