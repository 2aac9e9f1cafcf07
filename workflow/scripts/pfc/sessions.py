import job

import pandas as pd

from taskgeom.io.results import write_table
from taskgeom.logs import progress
from taskgeom.pfc.scans import describe_sessions, included, load_scan, of_included, remarks

settings, files = snakemake.params, snakemake.input
subjects = included(files.trials, settings.subjects)
sessions = pd.concat(
    describe_sessions(load_scan(series, files.trials, subject, settings.tr, settings.lag))
    for series, subject in zip(of_included(files.series), subjects, strict=True)
)
for remark in remarks(sessions):
    progress.info("Study 2: %s.", remark)
write_table(sessions, snakemake.output[0])
