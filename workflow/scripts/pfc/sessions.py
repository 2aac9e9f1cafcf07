import job

import pandas as pd

from taskgeom.fmri.coverage import describe_sessions, load_scan, remarks
from taskgeom.fmri.included import included, of_included
from taskgeom.logs import progress
from taskgeom.tables import write_table

settings, files = snakemake.params, snakemake.input
subjects = included(files.trials, settings.subjects)
sessions = pd.concat(
    describe_sessions(load_scan(series, files.trials, subject, settings.tr, settings.lag))
    for series, subject in zip(of_included(files.series), subjects, strict=True)
)
for remark in remarks(sessions):
    progress.info("Study 2: %s.", remark)
write_table(sessions, snakemake.output[0])
