"""The figures that a folder of the library lists in its figures.yaml."""

from pathlib import Path
from typing import NamedTuple

from taskgeom.fingerprint import PACKAGE
from taskgeom.resources import read_yaml


class Figure(NamedTuple):
    """A figure NAME is drawn by ``draw_NAME`` of its ``module``, from its ``tables``.

    A table named SWEEP/TABLE is that sweep's. The ``title`` and the ``text`` are its caption in the
    reports. They say what is shown, and never how it came out, which depends on the run.
    """

    module: str
    tables: list[str]
    title: str
    text: str

    @property
    def file(self) -> Path:
        return PACKAGE.parent.joinpath(*self.module.split(".")).with_suffix(".py")


def list_figures(folder: str) -> dict[str, Figure]:
    """Read the figures of a folder such as ``pfc/fits``, by their names."""
    figures = {}
    for name, entry in read_yaml(PACKAGE / folder / "figures.yaml").items():
        of_sweeps = entry.get("tables_of_sweeps", {})
        tables = [f"{sweep}/{table}" for sweep, names in of_sweeps.items() for table in names]
        figures[name] = Figure(
            module=".".join([PACKAGE.name, *folder.split("/"), entry["module"]]),
            tables=entry.get("tables", []) + tables,
            title=entry["title"],
            text=entry["text"],
        )
    return figures
