"""What a run says before it starts."""

from pathlib import Path

from taskgeom.pipeline.config import Config
from taskgeom.twostage.files import find_records


def core_seconds(config: Config, participants: int) -> tuple[float, float]:
    """Estimate each study's cost from nothing, by job times on the machine of docs/speed.md."""
    cpro, fmri = config["cpro"], config["fmri"]
    per_epoch = 0.1 * max(0.2, (cpro["units"] / 128) ** 2)
    networks = len(cpro["scales"]) * cpro["seeds"] * (15 + cpro["epochs"] * per_epoch)
    agents = participants * config["twostage"]["agents"] * 1e-3
    scanned = (
        participants if fmri["participants"] == "all" else min(participants, fmri["participants"])
    )
    per_scan = 32 + 400 / fmri["simulation"]["voxel_size"] ** 3 + 0.8 * fmri["rounds"]
    return 30 + networks, 30 + agents + scanned * per_scan


def banner(config: Config, cores: int) -> str:
    """Say which data a run uses, about how long it takes, and that there is a quick one."""
    if config["behaviour"] == "simulated":
        participants = config["twostage"]["simulated_participants"]
        choices = "SIMULATED participants (for real ones: --config behaviour=FOLDER)"
    else:
        participants = sum(record.in_cohort for record in find_records(Path(config["behaviour"])))
        choices = f"{participants} records in {config['behaviour']}"
    networks, epochs = (
        len(config["cpro"]["scales"]) * config["cpro"]["seeds"],
        config["cpro"]["epochs"],
    )
    first, second = (seconds / cores for seconds in core_seconds(config, participants))
    time = f"about {_duration(first + second)} on {cores} {'core' if cores == 1 else 'cores'}"
    return f"""taskgeom writes to {config["results"]}/
  Study 1, networks  {networks}, trained here for {epochs} epochs
  Study 2, choices   {choices}
  Study 2, BOLD      SIMULATED, so it tests the pipeline and not the paper
  All, from scratch  {time} (study 1: {_duration(first)}, study 2: {_duration(second)})
  `./run quick` is the small form of both studies, and takes minutes."""


def _duration(seconds: float) -> str:
    return f"{max(1, round(seconds / 60))} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
