"""What every reader asks of a user's file first, and whether it has changed."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from taskgeom.errors import InputError

SMALL = 1_000_000  # bytes


def require_file(path: Path, max_megabytes: float = float("inf")) -> None:
    """Refuse a file that is absent, unreadable, empty, or past a limit."""
    if path.is_symlink() and not path.exists():
        raise InputError(f"{path} is a link to a file that is not there. Run: datalad get {path}")
    try:
        with open(path, "rb") as file:
            start, size = file.read(40), path.stat().st_size
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if start.startswith(b"/annex/objects/"):
        raise InputError(f"{path} only points to its contents. Run: datalad get {path}")
    if start.startswith(b"version https://git-lfs"):
        raise InputError(f"{path} only points to its contents. Run: git lfs pull")
    if not start:
        raise InputError(f"{path} is empty. Save or copy it again.")
    if size > max_megabytes * 10**6:
        raise InputError(f"{path} is over the limit of {max_megabytes:g} MB. Give a smaller file.")


def require_data(target: str, data: str, what: str) -> None:
    """Say how to get the ``data`` of a target that has no simulated stand-in."""
    if data != "published" and not Path(data).is_dir():
        cause = f"{target}.data is none" if data == "none" else f"{data} is no folder"
        raise InputError(
            f"The target {target} needs {what}, and {cause}. To download them, add --config "
            f"'{target}={{data: published}}'. Or put their folder in place of published."
        )


def stamps(paths: Iterable[str | Path]) -> str:
    """Digest some files, to tell when one is replaced. Snakemake notices only a later date.

    A large file goes by its size and date, since reading all images would stall every run.
    """
    digest = hashlib.sha256()
    for path in filter(Path.is_file, map(Path, paths)):
        size, date = path.stat().st_size, path.stat().st_mtime
        digest.update(path.read_bytes() if size <= SMALL else f"{size} {date:.0f}".encode())
    return digest.hexdigest()[:16]
