import job

import pandas as pd

from taskgeom.io.results import write_table
from taskgeom.logs import progress
from taskgeom.pfc.bold.scans import (
    describe_sessions,
    included,
    load_scan,
    of_included,
    remarks,
    warn_of_pitfalls,
)

job.echo("Study 2")
settings, files, tables = snakemake.params, snakemake.input, []
subjects = included(files.trials, settings.subjects)
for series, subject in zip(of_included(files.series), subjects, strict=True):
    scan = load_scan(series, files.trials, subject, settings.tr, settings.lag)
    warn_of_pitfalls(scan)
    tables.append(describe_sessions(scan))
sessions = pd.concat(tables)
for remark in remarks(sessions):
    progress.info("%s.", remark)
write_table(sessions, snakemake.output[0])
