from pathlib import Path

from taskgeom.imaging.extraction import extract_rois
from taskgeom.imaging.masks import load_masks
from taskgeom.logs import log_to
from taskgeom.pfc.bold.participants import included
from taskgeom.pfc.bold.scans import timed_trials
from taskgeom.pfc.bold.simulated import simulate_bold
from taskgeom.seeds import stream

log_to(snakemake.log[0])
params, files, subject = snakemake.params, snakemake.input, snakemake.wildcards.subject
folder = Path(snakemake.output.images)
folder.mkdir()
if included(files.trials, [subject]):
    trials, masks = timed_trials(files.trials, subject), load_masks(Path(files.masks))
    images = simulate_bold(
        trials, masks, rng=stream(params.seed, "bold", subject), **params.settings
    )
    for run, image in enumerate(images, start=1):
        image.to_filename(folder / f"sub-{subject}_run-{run:03d}_desc-simulated_bold.nii.gz")
    extract_rois(sorted(folder.glob("*_bold.nii.gz")), masks).save(snakemake.output.series)
