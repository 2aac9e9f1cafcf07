"""A file that is known by its name, wherever it lies. Light enough for the Snakefile."""

import operator
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import TypeVar

from taskgeom.errors import InputError

File = TypeVar("File")

ENDING = 4  # a path's last parts, which tell namesakes apart whatever folders wrap them


def find_by_name(
    wanted: PurePath,
    files: Iterable[tuple[PurePath, File]],
    source: object,
    fix: str,
    same: Callable[[File, File], bool] = operator.eq,
) -> File | None:
    """Return the file that has the name of ``wanted``, or None. ``files`` pairs each with its path.

    Among namesakes, those whose paths end as ``wanted`` does come first: two atlases may each have
    a file for one region. If those that remain are not the ``same``, the message names ``source``
    and the ``fix``, but no folder, as one may be named after a person.

    Example:
        >>> files = [(PurePath("top/new/a.mat"), b"new"), (PurePath("top/old/a.mat"), b"old")]
        >>> find_by_name(PurePath("new/a.mat"), files, "The archive", "Keep one.")
        b'new'
    """
    ending = wanted.parts[-ENDING:]
    namesakes = [(path, file) for path, file in files if path.name == wanted.name]
    in_place = [(path, file) for path, file in namesakes if path.parts[-len(ending) :] == ending]
    found = [file for _, file in in_place or namesakes]
    if not all(same(found[0], other) for other in found[1:]):
        raise InputError(f"{source} holds different files named {wanted.name}. {fix}")
    return found[0] if found else None
