import job

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from taskgeom.analysis.api import measure_geometry
from taskgeom.io.tables import column, read_user_table, write_user_table
from taskgeom.seeds import stream

job.echo(f"sub-{snakemake.wildcards.participant}")
params, files, subject = snakemake.params, snakemake.input, snakemake.wildcards.participant
seed = int(stream(params.seed, "geometry", subject).integers(2**31))
with np.load(files.patterns) as arrays:
    masks = [name for name in arrays if name != "simulated"]
    bold = "simulated" if arrays["simulated"] else "real"

selections: dict[str, dict[str, list[str]]] = {"": {}}
if params.conditions:
    levels = column(read_user_table(Path(files.labels)), params.conditions, files.labels).dropna()
    asked = params.design.get("where", {}).get(params.conditions, sorted(set(levels)))
    selections = {level: {params.conditions: [level]} for level in asked}

tables = []
for (condition, where), mask in product(selections.items(), masks):
    design = params.design | {"where": params.design.get("where", {}) | where}
    table = measure_geometry(files.patterns, files.labels, variable=mask, seed=seed, **design)
    roi, hemisphere = mask.rsplit("_", 1)
    table = table.assign(subject=subject, roi=roi, hemisphere=hemisphere, bold=bold)
    tables.append(table.assign(condition=condition) if params.conditions else table)
write_user_table(pd.concat(tables), snakemake.output[0])
