import job

from pathlib import Path

from taskgeom.pfc.downloads import download_records
from taskgeom.pfc.sources import published_records

settings = snakemake.params
files = download_records(settings.blobs, published_records(settings.listed), Path(settings.folder))
Path(snakemake.output[0]).write_text("".join(f"{file.name}\n" for file in files))
