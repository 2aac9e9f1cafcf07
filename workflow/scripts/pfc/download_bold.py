import job

from pathlib import Path

from taskgeom.download.published import download_bold

settings = snakemake.params
files = download_bold(settings.source, settings.subjects, [*settings.rois], Path(settings.root))
Path(snakemake.output[0]).write_text("".join(f"{file.name}\n" for file in files))
