from pathlib import Path

import pandas as pd

from taskgeom.analysis.group_maps import file_stems, group_maps, peaks
from taskgeom.io.results import read_table, write_table
from taskgeom.logs import log_to
from taskgeom.plotting.maps import plot_group_maps
from taskgeom.plotting.style import render

log_to(snakemake.log[0], echo="maps")
params, files, output = snakemake.params, snakemake.input, snakemake.output
folders = dict(zip(params.subjects, map(Path, files.maps), strict=True))
index = pd.concat(
    read_table(folder / "maps.tsv").assign(subject=subject, space=Path(space).read_text() or None)
    for (subject, folder), space in zip(folders.items(), files.spaces, strict=True)
)
permutations = params.settings["permutations"]
maps = group_maps(folders, index, permutations, params.seed % 2**32)

Path(output.maps).mkdir()
for key, stem in file_stems(maps).items():
    for name, image in maps[key]._asdict().items():
        image.to_filename(Path(output.maps, f"{stem}_{name}.nii.gz"))
write_table(peaks(maps), output.table)
shown = {"maps": maps, "participants": len(folders), "permutations": permutations}
render(plot_group_maps, shown, *output.figure)
