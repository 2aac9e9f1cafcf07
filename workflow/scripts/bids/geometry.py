from pathlib import Path

from taskgeom.analysis.participant import measure_participant
from taskgeom.io.tables import write_user_table
from taskgeom.logs import log_to

log_to(snakemake.log[0], echo=f"sub-{snakemake.wildcards.participant}")
params, files = snakemake.params, snakemake.input
tables = measure_participant(
    patterns=Path(files.patterns),
    labels=Path(files.labels),
    subject=snakemake.wildcards.participant,
    seed=params.seed,
    options=params.options,
    details=["distances"] if snakemake.output.get("distances") else [],
    conditions=params.conditions,
)
for table, file in zip(tables.values(), snakemake.output, strict=True):
    write_user_table(table, file)
