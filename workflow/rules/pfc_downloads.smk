# The authors' data. A job's output only lists the files, so that a failure deletes none.

from taskgeom.pfc.sources import published_bold


rule pfc_download_records:
    """Fetch the participants' choices from GitHub."""
    output:
        DOWNLOADS / "records.txt",
    log:
        LOGS / "pfc_download_records.log",
    priority: 2
    localrule: True
    conda:
        "../../envs/download.yaml"
    threads: 1
    resources:
        **needs(seconds=60, megabytes=100),
    params:
        blobs=read_yaml(RESOURCES / "sources.yaml")["records"]["blobs"],
        listed="records",
        folder=lambda _: str(DOWNLOADS / "records"),
    script:
        "../scripts/pfc/download_records.py"


use rule pfc_download_records as replication_download with:
    output:
        DOWNLOADS / "replication_records.txt",
    log:
        LOGS / "replication_download.log",
    params:
        blobs=read_yaml(RESOURCES / "sources.yaml")["replication_records"]["blobs"],
        listed="replication_records",
        folder=lambda _: str(DOWNLOADS / "replication_records"),


rule pfc_download_bold:
    """Fetch from OSF the ROI files that this run needs."""
    input:
        trials=RESULTS / "pfc/trials.tsv",
    output:
        DOWNLOADS / "bold.txt",
    log:
        LOGS / "pfc_download_bold.log",
    priority: 2
    localrule: True
    conda:
        "../../envs/download.yaml"
    threads: 1
    resources:
        **needs(seconds=4 * 3600, megabytes=100),
    params:
        source={key: published_bold()[key] for key in ("storage", "folder", "support")},
        subjects=lambda _: SCANNED,
        rois={name: published_bold()["rois"].get(name) for name in ROIS},
        root=lambda _: str(DOWNLOADS / "bold"),
    script:
        "../scripts/pfc/download_bold.py"
