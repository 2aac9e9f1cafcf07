from pathlib import Path

from taskgeom.logs import log_to
from taskgeom.pfc.bold.participants import included
from taskgeom.pfc.downloads import download_bold

log_to(snakemake.log[0])
params = snakemake.params
subjects = included(snakemake.input.trials, params.subjects)
files = download_bold(params.source, subjects, [*params.rois], Path(params.root))
Path(snakemake.output[0]).write_text("".join(f"{file.name}\n" for file in files))
