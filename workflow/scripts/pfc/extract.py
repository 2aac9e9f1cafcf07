import job

from pathlib import Path

from taskgeom.imaging.extraction import extract_rois
from taskgeom.imaging.masks import load_masks

sessions = sorted(Path(snakemake.input.bold).glob("*_bold.nii.gz"))
job.skip_unless(sessions)
extract_rois(sessions, load_masks(Path(snakemake.input.masks))).save(snakemake.output[0])
