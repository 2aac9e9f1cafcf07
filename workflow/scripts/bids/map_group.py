import job

from pathlib import Path

import pandas as pd

from taskgeom.analysis.group_maps import file_stems, group_maps, peaks
from taskgeom.io.results import read_table, write_table
from taskgeom.plotting.maps import plot_maps
from taskgeom.plotting.style import render
from taskgeom.stats.effects import ALPHA

job.echo("maps")
params, files, output = snakemake.params, snakemake.input, snakemake.output
folders = dict(zip(params.subjects, map(Path, files.maps), strict=True))
index = pd.concat(
    read_table(folder / "maps.tsv").assign(subject=subject, space=Path(space).read_text() or None)
    for (subject, folder), space in zip(folders.items(), files.spaces, strict=True)
)
maps = group_maps(folders, index, params.permutations, params.seed % 2**32)

Path(output.maps).mkdir()
for key, stem in file_stems(maps).items():
    for name, image in maps[key]._asdict().items():
        image.to_filename(Path(output.maps, f"{stem}_{name}.nii.gz"))
write_table(peaks(maps), output.table)
shown = {
    "excess": {key: own.mean for key, own in maps.items()},
    "outlines": {key: own.p.get_fdata() <= ALPHA + 1e-7 for key, own in maps.items()},
    "caption": f"The mean of {len(folders)} participants, less chance, cut at its peak. Outlined: "
    f"above chance at a family-wise p ≤ {ALPHA} within that map, by the largest t of "
    f"{params.permutations:,} sign flips. Dimensionality is not tested.",
}
render(plot_maps, shown, *output.figure)
