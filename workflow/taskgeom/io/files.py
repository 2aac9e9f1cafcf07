"""What every reader asks of a file first."""

from pathlib import Path

from taskgeom.errors import InputError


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
