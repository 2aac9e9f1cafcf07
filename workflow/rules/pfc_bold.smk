# Study 2: each participant's ROI time series, simulated or from the authors' files.

from taskgeom.pfc.sources import MARKS, find_root, published_bold, series_files
from taskgeom.imaging.rois import files_of

PARTICIPANT = RESULTS / "pfc/participants/sub-{subject}"
SERIES = PARTICIPANT / "series.npz"
FINENESS = (3 / FMRI["simulation"]["voxel_size"]) ** 3  # voxels, against those of the default grid
MASK_FILES = [path for roi in ROIS.values() for path in files_of(roi)]


wildcard_constraints:
    subject=r"\d+",


rule pfc_masks:
    """Cut the ROIs out of the AAL atlases, or of the user's images."""
    input:
        MASK_FILES,
    output:
        masks=directory(RESULTS / "pfc/masks"),
        table=TABLES / "pfc_rois.tsv",
    log:
        LOGS / "pfc_masks.log",
    priority: 2  # a bad mask should stop a run early
    conda:
        "../../envs/imaging.yaml"
    threads: 1
    resources:
        **needs(seconds=4, megabytes=280),
    params:
        rois=lambda _: list(ROIS.items()),  # a list, since their order counts too
        contents=stamps(MASK_FILES),
        applied=config["bold"] == "simulated",  # the authors' series come ready cut
        planted=FMRI["simulation"]["geometry"] if config["bold"] == "simulated" else {},
    script:
        "../scripts/pfc/masks.py"


if config["bold"] == "simulated":

    rule pfc_simulate_bold:
        """Simulate a participant's sessions. No analysis sees the planted geometry."""
        input:
            trials=rules.pfc_records.output.trials,
            masks=rules.pfc_masks.output.masks,
        output:
            temp(directory(PARTICIPANT / "simulated_bold")),
        log:
            LOGS / "pfc_simulate_bold/sub-{subject}.log",
        group:
            "scans"
        conda:
            "../../envs/imaging.yaml"
        threads: 1
        resources:
            **needs(seconds=3 + 7 * FINENESS, megabytes=300 + 320 * FINENESS),
        params:
            **FMRI["simulation"],
            seed=config["seed"],
            tr=FMRI["tr"],
        script:
            "../scripts/pfc/simulate_bold.py"

    rule pfc_extract:
        """Extract a participant's ROI time series."""
        input:
            bold=rules.pfc_simulate_bold.output[0],
            masks=rules.pfc_masks.output.masks,
        output:
            SERIES,
        log:
            LOGS / "pfc_extract/sub-{subject}.log",
        priority: 1  # so that images do not pile up
        group:
            "scans"
        conda:
            "../../envs/imaging.yaml"
        threads: 1
        resources:
            **needs(seconds=2 + 3 * FINENESS, megabytes=250 + 150 * FINENESS),
        script:
            "../scripts/pfc/extract.py"

else:
    DOWNLOADED = config["bold"] == "published"
    BOLD = DOWNLOADS / "bold" if DOWNLOADED else find_root(Path(config["bold"]))

    rule pfc_read_bold:
        """Read a participant's ROI time series from the authors' files."""
        input:
            trials=rules.pfc_records.output.trials,
            files=bold_files,
        output:
            SERIES,
        log:
            LOGS / "pfc_read_bold/sub-{subject}.log",
        priority: 1  # a bad file should stop a run early
        group:
            "scans"
        conda:
            "../../envs/matlab.yaml"
        threads: 1
        resources:
            **needs(seconds=120, megabytes=2500),
        params:
            root=str(BOLD),
            contents=lambda wildcards: "" if DOWNLOADED else stamps(bold_files(wildcards)),
            rois=list(ROIS),
            names=[published_bold()["rois"][name] for name in ROIS],  # so that a change reruns it
        script:
            "../scripts/pfc/read_bold.py"
