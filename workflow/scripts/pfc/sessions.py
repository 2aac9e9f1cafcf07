import job

import pandas as pd

from taskgeom.fmri.coverage import describe_sessions, load_scan, remarks
from taskgeom.logs import progress
from taskgeom.tables import write_table

settings, files = snakemake.params, snakemake.input
sessions = pd.concat(
    describe_sessions(load_scan(series, files.trials, subject, settings.tr, settings.lag))
    for series, subject in zip(files.series, settings.subjects, strict=True)
)
for remark in remarks(sessions):
    progress.info("Study 2: %s.", remark)
write_table(sessions, snakemake.output[0])
