import job

from pathlib import Path

from taskgeom.imaging.masks import load_masks
from taskgeom.pfc.bold.scans import included, timed_trials
from taskgeom.pfc.bold.simulated import simulate_bold
from taskgeom.seeds import stream

settings, subject = snakemake.params, snakemake.wildcards.subject
job.skip_unless(included(snakemake.input.trials, [subject]))
trials = timed_trials(snakemake.input.trials, subject)
masks = load_masks(Path(snakemake.input.masks))
rng = stream(settings.seed, "bold", subject)

folder = Path(snakemake.output[0])
folder.mkdir()
images = simulate_bold(
    trials, masks, settings.geometry, settings.effect, settings.voxel_size, settings.tr, rng
)
for run, image in enumerate(images, start=1):
    image.to_filename(folder / f"sub-{subject}_run-{run:03d}_desc-simulated_bold.nii.gz")
