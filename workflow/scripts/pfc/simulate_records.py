from pathlib import Path

from taskgeom.logs import log_to
from taskgeom.pfc.behaviour.records import write_simulated_record
from taskgeom.pfc.behaviour.simulated import simulate_participant
from taskgeom.seeds import stream

log_to(snakemake.log[0])
folder = Path(snakemake.output[0])
folder.mkdir()
for number in range(1, snakemake.params.settings["simulated_participants"] + 1):
    trials = simulate_participant(stream(snakemake.params.seed, "participant", number))
    write_simulated_record(trials, folder / f"sub-{number:02d}_simulated_fmri_info.mat")
