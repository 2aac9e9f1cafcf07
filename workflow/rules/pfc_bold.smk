# Study 2: each participant's ROI time series, simulated or from the authors' files.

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
    benchmark:
        BENCHMARKS / "pfc_masks.txt"
    priority: 2  # a bad mask should stop a run early
    conda:
        "../../envs/imaging.yaml"
    resources:
        **needs(seconds=4, megabytes=280),
    params:
        code=code_of("pfc/masks.py"),
        rois=lambda _: list(ROIS.items()),  # a list, since their order counts too
        contents=stamps(MASK_FILES),
        applied=config["bold"] == "simulated",  # the authors' series come ready cut
        planted=FMRI["simulation"]["geometry"] if config["bold"] == "simulated" else {},
    script:
        "../scripts/pfc/masks.py"


if config["bold"] == "simulated":

    rule pfc_simulate_bold:
        """Simulate a participant's images, and extract the ROIs. No analysis sees what is planted."""
        input:
            trials=TRIALS,
            masks=rules.pfc_masks.output.masks,
        output:
            images=temp(directory(PARTICIPANT / "simulated_bold")),
            series=touch(SERIES),
        log:
            LOGS / "pfc_simulate_bold/sub-{subject}.log",
        benchmark:
            BENCHMARKS / "pfc_simulate_bold/sub-{subject}.txt"
        priority: 2  # a bad ROI should stop a run early
        group:
            "scans"
        conda:
            "../../envs/imaging.yaml"
        resources:
            **needs(seconds=5 + 10 * FINENESS, megabytes=300 + 320 * FINENESS),
        params:
            code=code_of("pfc/simulate_bold.py"),
            seed=config["seed"],
            settings={
                "geometries": FMRI["simulation"]["geometry"],
                **pick(FMRI["simulation"], "effect", "voxel_size"),
                "tr": FMRI["tr"],
            },
        script:
            "../scripts/pfc/simulate_bold.py"

else:

    rule pfc_read_bold:
        """Read a participant's ROI time series from the authors' files."""
        input:
            trials=TRIALS,
            files=bold_files,
        output:
            touch(SERIES),
        log:
            LOGS / "pfc_read_bold/sub-{subject}.log",
        benchmark:
            BENCHMARKS / "pfc_read_bold/sub-{subject}.txt"
        priority: 1  # a bad file should stop a run early
        group:
            "scans"
        conda:
            "../../envs/matlab.yaml"
        resources:
            **needs(seconds=120, megabytes=2500),
        params:
            code=code_of("pfc/read_bold.py"),
            root=lambda _: str(bold_root()),
            contents=lambda wildcards: (
                "" if config["bold"] == "published" else stamps(bold_files(wildcards))
            ),
            rois=list(ROIS),
            names=[published_bold()["rois"][name] for name in ROIS],  # so that a change reruns it
        script:
            "../scripts/pfc/read_bold.py"
