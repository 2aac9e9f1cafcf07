from pathlib import Path

from taskgeom.io.results import read_table
from taskgeom.logs import log_to
from taskgeom.pfc.bold.published import read_series

log_to(snakemake.log[0])
params, subject = snakemake.params, snakemake.wildcards.subject
if sessions := read_table(snakemake.input.trials).query("subject == @subject")["session"].nunique():
    read_series(Path(params.root), subject, params.rois, sessions).save(snakemake.output[0])
