import job

from importlib import import_module
from pathlib import Path

from taskgeom.io.results import read_tables
from taskgeom.plotting.style import render

# Tables of one name, from several sweeps, arrive as one.
paths = [Path(path) for path in snakemake.input]
tables = {
    name: read_tables(path for path in paths if path.stem == name)
    for name in {path.stem for path in paths}
}
draw = getattr(import_module(snakemake.params.module), f"draw_{snakemake.wildcards.figure}")
render(draw, tables, *snakemake.output)
