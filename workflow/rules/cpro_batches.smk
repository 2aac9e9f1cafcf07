# Study 1 with cpro.one_job_per_seed. Snakemake prefers these rules, as they have no wildcards.

from taskgeom.cpro.batches import batches_by_seed

DRAWN_TABLES = {table for name in CPRO_FIGURES for table in FIGURES[name].tables}
PAPER_SWEEPS = [sweep for name, sweep in SWEEPS.items() if name in CLAIMS["sweeps"]]


for batch, members in batches_by_seed(PAPER_SWEEPS, DRAWN_TABLES).items():
    if not ENSEMBLES:

        rule:
            """Train some networks in turn."""
            name:
                f"cpro_train_{batch}"
            output:
                weights=[member_file(member, "weights.pt") for member in members],
                learning=[member_file(member, "learning.tsv") for member in members],
            log:
                LOGS / f"cpro_train/{batch}.log",
            benchmark:
                BENCHMARKS / f"cpro_train/{batch}.txt"
            # Long jobs go first, so that no core waits at the end. One compiles for the others.
            priority: 3 if batch == "main_0" else 1
            group:
                "training"
            conda:
                "../../envs/networks.yaml"
            resources:
                **needs(
                    seconds=sum(training_seconds(member.recipe) for member in members),
                    megabytes=600,
                ),
            params:
                seed=config["seed"],
                runs=[(member.recipe.params, [(member.scale, member.seed)]) for member in members],
                settings=TRAINING,
                device=None,
            script:
                "../scripts/cpro/train.py"

    if measured := [member for member in members if member.analyses]:

        rule:
            """Record some networks' hidden states in turn, and measure them."""
            name:
                f"cpro_measure_{batch}"
            input:
                [member_file(member, "weights.pt") for member in measured],
            output:
                [
                    member_file(member, f"{measure}{analysis.suffix}.tsv")
                    for member in measured
                    for measure, analysis in member.analyses
                ],
            log:
                LOGS / f"cpro_measure/{batch}.log",
            benchmark:
                BENCHMARKS / f"cpro_measure/{batch}.txt"
            priority: 1
            group:
                "states"
            conda:
                "../../envs/networks.yaml"
            resources:
                **needs(seconds=20 * len(measured), megabytes=800),
            params:
                code=code_of("cpro/measure_batch.py"),
                seed=config["seed"],
                members=measured,
            script:
                "../scripts/cpro/measure_batch.py"
