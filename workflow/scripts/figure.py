from importlib import import_module

from taskgeom.figures.style import render
from taskgeom.logs import log_to
from taskgeom.tables import read_table

log_to(snakemake.log[0])
tables = {name: read_table(path) for name, path in snakemake.input.items()}
module = import_module(f"taskgeom.figures.{snakemake.wildcards.figure}")
render(module.draw, tables, snakemake.output[0])
