import job

from pathlib import Path

from taskgeom.fmri.included import included
from taskgeom.fmri.published import read_series
from taskgeom.tables import read_table

settings, subject = snakemake.params, snakemake.wildcards.subject
job.skip_unless(included(snakemake.input.trials, [subject]))
sessions = read_table(snakemake.input.trials).query("subject == @subject")["session"].nunique()
read_series(Path(settings.root), subject, settings.rois, sessions).save(snakemake.output[0])
