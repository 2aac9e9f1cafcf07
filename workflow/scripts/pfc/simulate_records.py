import job

from pathlib import Path

from taskgeom.seeds import stream
from taskgeom.twostage.records import write_simulated_record
from taskgeom.twostage.simulation import simulate_participant

folder = Path(snakemake.output[0])
folder.mkdir()
for number in range(1, snakemake.params.participants + 1):
    trials = simulate_participant(stream(snakemake.params.seed, "participant", number))
    write_simulated_record(trials, folder / f"sub-{number:02d}_simulated_fmri_info.mat")
