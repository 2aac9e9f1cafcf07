import job

from pathlib import Path

from taskgeom.pfc.bold.scans import included
from taskgeom.pfc.downloads import download_bold

settings = snakemake.params
subjects = included(snakemake.input.trials, settings.subjects)
files = download_bold(settings.source, subjects, [*settings.rois], Path(settings.root))
Path(snakemake.output[0]).write_text("".join(f"{file.name}\n" for file in files))
