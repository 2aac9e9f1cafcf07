import job

import numpy as np
import pandas as pd

from taskgeom.api import measure_geometry
from taskgeom.io.tables import write_user_table
from taskgeom.seeds import stream

job.echo(f"sub-{snakemake.wildcards.participant}")
params, files, subject = snakemake.params, snakemake.input, snakemake.wildcards.participant
seed = int(stream(params.seed, "geometry", subject).integers(2**31))
with np.load(files.patterns) as arrays:
    masks = [name for name in arrays if name != "simulated"]
    bold = "simulated" if arrays["simulated"] else "real"

tables = []
for mask in masks:
    table = measure_geometry(
        files.patterns, files.labels, variable=mask, seed=seed, **params.design
    )
    roi, hemisphere = mask.rsplit("_", 1)
    tables.append(table.assign(subject=subject, roi=roi, hemisphere=hemisphere, bold=bold))
write_user_table(pd.concat(tables), snakemake.output[0])
