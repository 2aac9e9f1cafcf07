import job

import shutil
from pathlib import Path

from taskgeom.analysis.group_maps import joined
from taskgeom.imaging.images import Image
from taskgeom.io.results import read_table

pieces = [own for own in map(Path, snakemake.input) if (own / "maps.tsv").exists()]
folder = shutil.copytree(pieces[0], Path(snakemake.output[0]), ignore=shutil.ignore_patterns(".*"))
for file in read_table(folder / "maps.tsv")["file"]:
    joined([Image.from_filename(own / file) for own in pieces]).to_filename(folder / file)
