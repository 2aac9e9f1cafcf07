"""The authors' data. A job's output only lists the files, so that a failure deletes none."""

from taskgeom.fmri.layout import published_bold

DOWNLOADS = Path(config["downloads"])


rule pfc_download_records:
    """Fetch the participants' choices from GitHub."""
    output:
        DOWNLOADS / "records.txt",
    params:
        blobs=read_yaml(RESOURCES / "sources.yaml")["records"]["blobs"],
        folder=str(DOWNLOADS / "records"),
    localrule: True
    priority: 2
    log:
        LOGS / "pfc_download_records.log",
    conda:
        "../../envs/download.yaml"
    script:
        "../scripts/pfc/download_records.py"


rule pfc_download_bold:
    """Fetch from OSF the ROI files that this run needs."""
    input:
        lambda _: checkpoints.pfc_records.get().output.participants,
    output:
        DOWNLOADS / "bold.txt",
    params:
        source={key: published_bold()[key] for key in ("storage", "folder", "support")},
        subjects=lambda _: scanned_subjects(),
        rois={name: published_bold()["rois"].get(name) for name in ROIS},
        root=str(DOWNLOADS / "bold"),
    localrule: True
    priority: 2
    log:
        LOGS / "pfc_download_bold.log",
    conda:
        "../../envs/download.yaml"
    script:
        "../scripts/pfc/download_bold.py"
