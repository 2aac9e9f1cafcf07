"""What a run says before it starts."""

from collections.abc import Iterable
from pathlib import Path

from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.sweeps import MAIN, Sweep, own_networks, resolve_sweeps
from taskgeom.errors import listing
from taskgeom.pfc.sources import published_bold
from taskgeom.pipeline.config import Config
from taskgeom.pipeline.sources import (
    group_rois,
    group_subjects,
    list_subjects,
    unprocessed,
    uses_bids,
)


def training_seconds(recipe: Recipe) -> float:
    """Estimate the cost of training one network on one core of docs/speed.md."""
    fixed, at_128 = (0.015, 0.085) if recipe.network == "rnn" else (0.4, 0.7)
    return 10 + recipe.epochs * (fixed + at_128 * (recipe.units / 128) ** 2)


def network_seconds(sweeps: Iterable[Sweep]) -> tuple[int, float]:
    """Count some sweeps' networks, and estimate their cost."""
    count, seconds = 0, 120.0
    for sweep, networks in own_networks(sweeps):
        count += len(networks)
        seconds += 20 + len(networks) * training_seconds(sweep.recipe)
    return count, seconds


def study2_seconds(config: Config, participants: int) -> float:
    """Estimate study 2's cost in the same way."""
    fmri = config["fmri"]
    agents = participants * config["twostage"]["agents"] * 1e-3
    scanned = (
        participants if fmri["participants"] == "all" else min(participants, fmri["participants"])
    )
    per_scan = 32 + 400 / fmri["simulation"]["voxel_size"] ** 3 + 0.8 * fmri["rounds"]
    return float(60 + agents + scanned * per_scan)


def banner(config: Config, cores: int) -> str:
    """Say which data a run uses, about how long it takes, and that there is a quick one."""
    if uses_bids(config):
        subjects = group_subjects(Path(config["bold"]), config["bids"])
        absent = unprocessed(Path(config["bold"]), config["bids"])
        note = f"\n  LEFT OUT   sub-{listing(absent)}, without derivatives" if absent else ""
        return f"""taskgeom writes to {config["results"]}/
  Your data  {len(subjects)} participants in {config["bold"]}: {listing(subjects)}{note}
  Design     {" × ".join(config["bids"]["factors"])}, leaving one {config["bids"]["group"]} out
  ROIs       {listing(group_rois(config, subjects[0]))}"""
    participants = len(list_subjects(config))
    sweeps = resolve_sweeps(config["cpro"])
    main, main_cost = network_seconds([sweeps[MAIN]])
    every, every_cost = network_seconds(sweeps.values())
    study2 = study2_seconds(config, participants)
    times = [_duration((seconds + study2) / cores) for seconds in (every_cost, main_cost)]
    where = f"{cores} {'core' if cores == 1 else 'cores'}"
    where += " without the GPU" if config["device"] == "cuda" else ""
    return f"""taskgeom writes to {config["results"]}/
  Study 1, networks  {main} for the main figures and {every - main} for the sweeps, trained here
  Study 2, choices   {_choices(config, participants)}
  Study 2, BOLD      {_bold(config)}
  With this config   `all` takes about {times[0]} on {where}, and `main` {times[1]}, from scratch
  The papers' protocol takes hours. `./run quick` is its small form, and takes minutes."""


def _choices(config: Config, participants: int) -> str:
    if config["behaviour"] == "simulated":
        return "SIMULATED participants (for real ones: --config behaviour=published)"
    if config["behaviour"] == "published":
        return f"the authors' records, downloaded once into {config['downloads']}/ (2.4 MB)"
    return f"{participants} participants in {config['behaviour']}"


def _bold(config: Config) -> str:
    if config["bold"] == "simulated":
        return (
            "SIMULATED, to test the pipeline (for the authors': --configfile config/published.yaml)"
        )
    if config["bold"] == "published":
        size = published_bold()["gigabytes"]
        return f"the authors' files, downloaded once into {config['downloads']}/ (up to {size} GB)"
    return f"ROI files in {config['bold']}"


def _duration(seconds: float) -> str:
    return f"{max(1, round(seconds / 60))} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
