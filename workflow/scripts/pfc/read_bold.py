import job

from pathlib import Path

from taskgeom.io.results import read_table
from taskgeom.pfc.bold.published import read_series
from taskgeom.pfc.bold.scans import included

settings, subject = snakemake.params, snakemake.wildcards.subject
job.skip_unless(included(snakemake.input.trials, [subject]))
sessions = read_table(snakemake.input.trials).query("subject == @subject")["session"].nunique()
read_series(Path(settings.root), subject, settings.rois, sessions).save(snakemake.output[0])
