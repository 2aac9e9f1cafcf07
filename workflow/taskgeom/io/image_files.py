"""Which files a user's images are. Light enough for the Snakefile."""

import glob
import re
from os import PathLike
from pathlib import Path
from typing import Any

from taskgeom.errors import InputError


def are_images(given: Any) -> bool:
    """Say whether patterns are an image, its path, a pattern of paths, or a list of these."""
    if isinstance(given, list | tuple):
        return bool(given) and all(map(are_images, given))
    if isinstance(given, str | PathLike):
        return bool(re.search(r"\.(nii|img|hdr)(\.gz)?\*?$", str(given), re.IGNORECASE))
    return hasattr(given, "get_fdata")


def in_natural_order(paths: list[Path]) -> list[Path]:
    """Sort by name, with numbers by their value, so that cope10 follows cope2."""

    def key(path: Path) -> list[Any]:
        return [
            int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", str(path)))
        ]

    return sorted(paths, key=key)


def matching(given: str | PathLike[str]) -> list[Path]:
    """Return the one file, or all that a pattern with * or ? matches, in natural order."""
    path = Path(given).expanduser()
    if path.exists() or not re.search(r"[*?]", str(path)):
        return [path]
    if not (found := glob.glob(str(path).replace("[", "[[]"))):
        raise InputError(f"No file matches {path}. Check the path.")
    return in_natural_order([*map(Path, found)])


def require_natural_order(paths: list[Path]) -> None:
    """Refuse a list that was sorted by its letters, as a shell and Python's sorted do."""
    natural = in_natural_order(paths)
    if paths != natural and paths in (
        sorted(paths),
        sorted(paths, key=lambda p: re.sub(r"[\W_]", "", str(p))),
    ):
        early, late = next(pair for pair in zip(paths, natural, strict=True) if pair[0] != pair[1])
        raise InputError(
            f"{early} comes before {late} in the list, so the images may not be in the labels' "
            "order. Give a pattern such as 'cope*.nii.gz', in quotation marks, which is read in "
            "natural order."
        )
