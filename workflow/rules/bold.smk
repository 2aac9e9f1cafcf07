"""Study 2: each participant's ROI time series, simulated or from the authors' files."""

from taskgeom.fmri.layout import MARKS, find_root, published_bold, series_files
from taskgeom.fmri.rois import images_of

PARTICIPANT = RESULTS / "pfc/participants/sub-{subject}"
SERIES = PARTICIPANT / "series.npz"


wildcard_constraints:
    subject=r"\d+",


rule pfc_masks:
    """Cut the ROIs out of the AAL atlases, or of the user's images."""
    input:
        [path for roi in ROIS.values() for path in images_of(roi).values()],
    output:
        masks=directory(RESULTS / "pfc/masks"),
        table=TABLES / "pfc_rois.tsv",
    params:
        rois=lambda _: list(ROIS.items()),  # a list, since their order counts too
        applied=config["bold"] == "simulated",  # the authors' series come ready cut
    priority: 2  # a bad mask should stop a run early
    log:
        LOGS / "pfc_masks.log",
    conda:
        "../../envs/imaging.yaml"
    script:
        "../scripts/pfc/masks.py"


if config["bold"] == "simulated":

    rule pfc_simulate_bold:
        """Simulate a participant's sessions. No other rule sees the planted geometry."""
        input:
            trials=rules.pfc_records.output.trials,
            masks=rules.pfc_masks.output.masks,
        output:
            temp(directory(PARTICIPANT / "simulated_bold")),
        params:
            seed=config["seed"],
            tr=FMRI["tr"],
            **FMRI["simulation"],
        log:
            LOGS / "pfc_simulate_bold/sub-{subject}.log",
        conda:
            "../../envs/imaging.yaml"
        script:
            "../scripts/pfc/simulate_bold.py"

    rule pfc_extract:
        """Extract a participant's ROI time series."""
        input:
            bold=rules.pfc_simulate_bold.output[0],
            masks=rules.pfc_masks.output.masks,
        output:
            SERIES,
        priority: 1  # so that images do not pile up
        log:
            LOGS / "pfc_extract/sub-{subject}.log",
        conda:
            "../../envs/imaging.yaml"
        script:
            "../scripts/pfc/extract.py"

else:
    DOWNLOADED = config["bold"] == "published"
    BOLD = DOWNLOADS / "bold" if DOWNLOADED else find_root(Path(config["bold"]))

    def bold_files(wildcards):
        if DOWNLOADED:  # ancient, or fetching one more participant would rerun them all
            return ancient(rules.pfc_download_bold.output[0])
        files = [BOLD / file for file in (MARKS, *series_files(wildcards.subject, ROIS).values())]
        return [file for file in files if file.exists()]  # the job names a missing one

    rule pfc_read_bold:
        """Read a participant's ROI time series from the authors' files."""
        input:
            trials=rules.pfc_records.output.trials,
            files=bold_files,
        output:
            SERIES,
        params:
            root=str(BOLD),
            rois=list(ROIS),
            names=[published_bold()["rois"][name] for name in ROIS],  # so that a change reruns it
        priority: 1  # a bad file should stop a run early
        log:
            LOGS / "pfc_read_bold/sub-{subject}.log",
        conda:
            "../../envs/matlab.yaml"
        script:
            "../scripts/pfc/read_bold.py"
