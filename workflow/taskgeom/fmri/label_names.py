"""The names of the labels in a user's atlas."""

import re
from collections.abc import Sequence
from pathlib import Path

from taskgeom.errors import InputError
from taskgeom.inputs.tables import column, numbers, read_user_table
from taskgeom.spelling import nearest


def label_numbers(image: Path, labels: Sequence[str | int]) -> list[int]:
    """Look names up in the image's table, as BIDS lays it out: ``index`` and ``name``."""
    names = [str(label) for label in labels if not str(label).isdecimal()]
    found = [int(label) for label in labels if str(label).isdecimal()]
    if names:
        path = image.with_name(re.sub(r"\.(nii|img|hdr)(\.gz)?$", "", image.name) + ".tsv")
        if not path.is_file():
            raise InputError(
                f"{image} has no table to look {names[0]} up in. Give the label's number, or add "
                f"{path.name} with the columns index and name."
            )
        table = read_user_table(path, ["index", "name"])
        known, indices = column(table, "name", path), numbers(table, "index", path)
        for name in names:
            if (own := indices[known == name].dropna()).empty:
                raise InputError(
                    f"{path} has no region {name}. The nearest is {nearest(name, known.dropna())}."
                )
            found += own.astype(int).tolist()
    return found
