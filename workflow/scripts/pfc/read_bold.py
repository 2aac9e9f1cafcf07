from pathlib import Path

from taskgeom.fmri.published import read_series
from taskgeom.logs import log_to
from taskgeom.tables import read_table

log_to(snakemake.log[0])
settings, subject = snakemake.params, snakemake.wildcards.subject
sessions = read_table(snakemake.input.trials).query("subject == @subject")["session"].nunique()
read_series(Path(settings.root), subject, settings.rois, sessions).save(snakemake.output[0])
