from pathlib import Path

from taskgeom.logs import log_to
from taskgeom.pfc.downloads import download_records
from taskgeom.pfc.sources import published_records

log_to(snakemake.log[0])
params = snakemake.params
files = download_records(params.blobs, published_records(params.listed), Path(params.folder))
Path(snakemake.output[0]).write_text("".join(f"{file.name}\n" for file in files))
