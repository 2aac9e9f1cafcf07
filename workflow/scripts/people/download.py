from pathlib import Path

from taskgeom.cpro.people.download import download_events
from taskgeom.logs import log_to

log_to(snakemake.log[0])
files = download_events(snakemake.params.source, Path(snakemake.params.folder))
Path(snakemake.output[0]).write_text("".join(f"{file.name}\n" for file in files))
