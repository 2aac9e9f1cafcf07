from pathlib import Path

from taskgeom.analysis.participant import measure_participant
from taskgeom.io.tables import write_user_table
from taskgeom.logs import log_to

log_to(snakemake.log[0], echo=f"sub-{snakemake.wildcards.participant}")
params, files = snakemake.params, snakemake.input
table = measure_participant(
    patterns=Path(files.patterns),
    labels=Path(files.labels),
    subject=snakemake.wildcards.participant,
    seed=params.seed,
    options=params.options,
    conditions=params.conditions,
)
write_user_table(table, snakemake.output[0])
