# Maps of a user's BIDS dataset: per participant, and for the group.

MAPS = BIDS["maps"]
# A kill costs only the pieces that were running.
PIECES = MAPS.get("pieces", 8) if "radius" in MAPS else 1
MAP_OPTIONS = {
    **{key: BIDS[key] for key in ("factors", "group", "where", "standardise") if key in BIDS},
    **{key: MAPS[key] for key in ("radius", "parcels", "measures") if key in MAPS},
    "rounds": MAPS.get("rounds", 1),
}
PARCELS = [Path(MAPS["parcels"]).expanduser()] if "parcels" in MAPS else []


use rule bids_patterns as bids_map_patterns with:
    input:
        lambda wildcards: bids_inputs(wildcards, map_rois),
    output:
        patterns=OWN / "map_patterns/patterns.npz",
        labels=OWN / "map_patterns/labels.tsv",
        voxels=OWN / "map_patterns/voxels.nii.gz",
        space=OWN / "map_patterns/space.txt",
    log:
        LOGS / "bids_map_patterns/sub-{participant}.log",
    resources:
        **needs(
            seconds=lambda wildcards: 60 + image_megabytes(wildcards) / 4,
            megabytes=lambda wildcards: 1000 + 3 * image_megabytes(wildcards),
        ),
    params:
        root=str(DATASET),
        contents=lambda wildcards: stamps(bids_inputs(wildcards, map_rois)),
        rois=lambda wildcards: list(map_rois(config, wildcards.participant).items()),
        request=lambda _: {key: BIDS[key] for key in PATTERN_KEYS if key in BIDS},


rule bids_map_piece:
    """Measure some of a participant's spheres, or all of their parcels."""
    input:
        **rules.bids_map_patterns.output,
        parcels=PARCELS,
    output:
        temp(directory(OWN / "map_piece-{piece,[0-9]+}")),
    log:
        LOGS / "bids_map_piece/sub-{participant}_{piece}.log",
    conda:
        "../../envs/maps.yaml"
    threads: 1
    resources:
        **needs(seconds=60 + 3600 * MAP_OPTIONS["rounds"] / PIECES, megabytes=2000),
    params:
        seed=config["seed"],
        pieces=PIECES,
        options=lambda _: dict(MAP_OPTIONS),
        contents=stamps(PARCELS),
    script:
        "../scripts/bids/map_piece.py"


rule bids_map_join:
    """Put a participant's pieces together."""
    input:
        expand(rules.bids_map_piece.output, piece=range(PIECES), allow_missing=True),
    output:
        directory(OWN / "maps"),
    log:
        LOGS / "bids_map_join/sub-{participant}.log",
    conda:
        "../../envs/maps.yaml"
    threads: 1
    resources:
        **needs(seconds=20, megabytes=500),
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
        figure=drawn(RESULTS / "figures/bids_maps", "bids_maps"),
    log:
        LOGS / "bids_map_group.log",
    conda:
        "../../envs/maps.yaml"
    threads: 1
    resources:
        **needs(seconds=60 + MAPS.get("permutations", 5000) * len(SUBJECTS) / 200, megabytes=2000),
    params:
        seed=config["seed"],
        subjects=SUBJECTS,
        permutations=MAPS.get("permutations", 5000),
    script:
        "../scripts/bids/map_group.py"
