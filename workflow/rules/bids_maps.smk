# Maps of a user's BIDS dataset: per participant, and for the group.

MAPS = BIDS["maps"]
# A kill costs only the pieces that were running.
PIECES = MAPS.get("pieces", 8) if "radius" in MAPS else 1
MAP_OPTIONS = {
    **pick(BIDS, *MAP_KEYS),
    **pick(MAPS, "radius", "parcels", "measures"),
    "rounds": MAPS.get("rounds", 1),
}
PARCELS = files_of({"mask": MAPS["parcels"], "labels": []}) if "parcels" in MAPS else []


use rule bids_patterns as bids_map_patterns with:
    input:
        lambda wildcards: bids_inputs(wildcards, map_rois),
    output:
        patterns=PARTICIPANT / "map_patterns/patterns.npz",
        labels=PARTICIPANT / "map_patterns/labels.tsv",
        voxels=PARTICIPANT / "map_patterns/voxels.nii.gz",
        space=PARTICIPANT / "map_patterns/space.txt",
    log:
        LOGS / "bids_map_patterns/sub-{participant}.log",
    benchmark:
        BENCHMARKS / "bids_map_patterns/sub-{participant}.txt"
    resources:
        **needs(
            seconds=lambda wildcards: 60 + image_megabytes(wildcards) / 4,
            megabytes=lambda wildcards: 1000 + 3 * image_megabytes(wildcards),
        ),
    params:
        code=code_of("bids/patterns.py"),
        root=str(DATASET),
        contents=lambda wildcards: stamps(bids_inputs(wildcards, map_rois)),
        rois=lambda wildcards: list(map_rois(config, wildcards.participant).items()),
        request=pick(BIDS, *PATTERN_KEYS),
        estimates=estimates_of,


rule bids_map_piece:
    """Measure some of a participant's spheres, or all of their parcels."""
    input:
        **rules.bids_map_patterns.output,
        parcels=PARCELS,
        models=model_files(BIDS),
    output:
        temp(directory(PARTICIPANT / "map_piece-{piece,[0-9]+}")),
    log:
        LOGS / "bids_map_piece/sub-{participant}_{piece}.log",
    benchmark:
        BENCHMARKS / "bids_map_piece/sub-{participant}_{piece}.txt"
    conda:
        "../../envs/maps.yaml"
    resources:
        **needs(seconds=60 + 3600 * MAP_OPTIONS["rounds"] / PIECES, megabytes=2000),
    params:
        code=code_of("bids/map_piece.py"),
        seed=config["seed"],
        settings={"pieces": PIECES},
        options=lambda _: dict(MAP_OPTIONS),
        contents=stamps(PARCELS),
    script:
        "../scripts/bids/map_piece.py"


rule bids_map_join:
    """Put a participant's pieces together."""
    input:
        expand(rules.bids_map_piece.output, piece=range(PIECES), allow_missing=True),
    output:
        directory(PARTICIPANT / "maps"),
    log:
        LOGS / "bids_map_join/sub-{participant}.log",
    benchmark:
        BENCHMARKS / "bids_map_join/sub-{participant}.txt"
    conda:
        "../../envs/maps.yaml"
    resources:
        **needs(seconds=20, megabytes=500),
    params:
        code=code_of("bids/map_join.py"),
    script:
        "../scripts/bids/map_join.py"


rule bids_map_group:
    """Test each map against chance across participants, and draw it."""
    input:
        maps=expand(rules.bids_map_join.output, participant=SUBJECTS),
        spaces=expand(rules.bids_map_patterns.output.space, participant=SUBJECTS),
    output:
        maps=directory(RESULTS / "maps"),
        table=TABLES / "bids_maps.tsv",
        figure=[
            *drawn(RESULTS / "figures/bids_maps", "bids_maps"),
            RESULTS / "figures/bids_maps.svg",
        ],
    log:
        LOGS / "bids_map_group.log",
    benchmark:
        BENCHMARKS / "bids_map_group.txt"
    conda:
        "../../envs/maps.yaml"
    resources:
        **needs(seconds=60 + MAPS.get("permutations", 5000) * len(SUBJECTS) / 200, megabytes=2000),
    params:
        code=code_of("bids/map_group.py"),
        seed=config["seed"],
        subjects=SUBJECTS,
        settings={"permutations": MAPS.get("permutations", 5000)},
        caption=lambda _: FIGURES["bids_maps"].text,
    script:
        "../scripts/bids/map_group.py"
