import job

from importlib import import_module
from pathlib import Path

from taskgeom.figures.style import render
from taskgeom.tables import read_tables

# Tables of one name, from several sweeps, arrive as one.
paths = [Path(path) for path in snakemake.input]
tables = {
    name: read_tables(path for path in paths if path.stem == name)
    for name in {path.stem for path in paths}
}
module = import_module(f"taskgeom.figures.{snakemake.wildcards.figure}")
render(module.draw, tables, *snakemake.output)
