# The authors' data. A job's output only lists the files, so that a failure deletes none.


rule pfc_download_records:
    """Fetch the participants' choices from GitHub."""
    output:
        DOWNLOADS / "records.txt",
    log:
        LOGS / "pfc_download_records.log",
    benchmark:
        BENCHMARKS / "pfc_download_records.txt"
    priority: 2
    localrule: True
    conda:
        "../../envs/download.yaml"
    resources:
        **needs(seconds=60, megabytes=100),
    params:
        code=code_of("pfc/download_records.py"),
        blobs=read_yaml(RESOURCES / "sources.yaml")["records"]["blobs"],
        listed="records",
        folder=lambda _: str(DOWNLOADS / "records"),
    script:
        "../scripts/pfc/download_records.py"


rule pfc_download_bold:
    """Fetch from OSF the ROI files that this run needs."""
    input:
        trials=TRIALS,
    output:
        DOWNLOADS / "bold.txt",
    log:
        LOGS / "pfc_download_bold.log",
    benchmark:
        BENCHMARKS / "pfc_download_bold.txt"
    priority: 2
    localrule: True
    conda:
        "../../envs/download.yaml"
    resources:
        **needs(seconds=4 * 3600, megabytes=100),
    params:
        code=code_of("pfc/download_bold.py"),
        source=pick(published_bold(), "storage", "folder", "support"),
        subjects=lambda _: SCANNED,
        rois={name: published_bold()["rois"].get(name) for name in ROIS},
        root=lambda _: str(DOWNLOADS / "bold"),
    script:
        "../scripts/pfc/download_bold.py"
