from pathlib import Path

from taskgeom.analysis.group_maps import file_stems, group_maps, peaks, read_maps, require_one_space
from taskgeom.io.results import write_table
from taskgeom.logs import log_to
from taskgeom.plotting.maps import plot_group_maps
from taskgeom.plotting.style import render

log_to(snakemake.log[0], echo="maps")
params, files, output = snakemake.params, snakemake.input, snakemake.output
names = [f"sub-{subject}" for subject in params.subjects]
require_one_space({n: Path(file).read_text() for n, file in zip(names, files.spaces, strict=True)})
participants = {n: read_maps(Path(folder)) for n, folder in zip(names, files.maps, strict=True)}
permutations = params.settings["permutations"]
maps = group_maps(participants, permutations, params.seed % 2**32)

Path(output.maps).mkdir()
for key, stem in file_stems(maps).items():
    for name, image in maps[key]._asdict().items():
        image.to_filename(Path(output.maps, f"{stem}_{name}.nii.gz"))
write_table(peaks(maps), output.table)
shown = {"maps": maps, "participants": len(names), "permutations": permutations}
render(plot_group_maps, shown, *output.figure)
