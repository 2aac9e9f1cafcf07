from pathlib import Path

from taskgeom.fmri.extraction import extract_rois
from taskgeom.fmri.masks import load_masks
from taskgeom.logs import log_to

log_to(snakemake.log[0])
sessions = sorted(Path(snakemake.input.bold).glob("*_bold.nii.gz"))
extract_rois(sessions, load_masks(Path(snakemake.input.masks))).save(snakemake.output[0])
