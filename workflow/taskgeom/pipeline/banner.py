"""What a run says before it starts."""

from collections.abc import Collection
from pathlib import Path

from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.sweeps import MAIN, new_networks, resolve_sweeps
from taskgeom.errors import listing
from taskgeom.pfc.sources import published_bold
from taskgeom.pipeline.bids import group_rois, group_subjects, unprocessed
from taskgeom.pipeline.config import Config
from taskgeom.pipeline.estimates import has_estimates
from taskgeom.pipeline.sources import list_subjects, uses_bids


def training_seconds(recipe: Recipe) -> float:
    """Estimate the cost of training one network on one core of docs/findings/speed.md."""
    fixed, at_128 = (0.015, 0.085) if recipe.network == "rnn" else (0.4, 0.7)
    return 10 + recipe.epochs * (fixed + at_128 * (recipe.units / 128) ** 2)


def banner(config: Config, command: Collection[str] = ()) -> str:
    """Say which data a run uses, and how long it trains if that is hours.

    ``command`` has the command line's words, since Snakemake has not yet parsed the targets.
    """
    if "reference" in command and {"all", "main", "cpro", "pfc"}.isdisjoint(command):
        return f"taskgeom draws the results that it ships with, into {config['results']}/reference/"
    wants_experiment = any("experiment" in Path(word).parts for word in command)
    if wants_experiment and (own := config["experiment"])["task"] != "none":
        count, folder = len(own["scales"]) * own["seeds"], f"{config['results']}/experiment/"
        return f"taskgeom analyses {count} networks on {own['task']}, in {folder}"
    lines = _of_bids(config) if uses_bids(config) else _of_studies(config)
    return "\n  ".join([f"taskgeom writes to {config['results']}/", *lines])


def _of_bids(config: Config) -> list[str]:
    root, bids = Path(config["bold"]), config["bids"]
    subjects = group_subjects(root, bids)
    place = bids["patterns"] if has_estimates(bids) else root
    lines = [f"Your data  {len(subjects)} participants in {place}: {listing(subjects)}"]
    if not has_estimates(bids) and (absent := unprocessed(root, bids)):
        lines.append(f"LEFT OUT   sub-{listing(absent)}, without derivatives")
    design = ", ".join(filter(None, [" × ".join(bids["factors"]), *bids.get("continuous", [])]))
    return [
        *lines,
        f"Design     {design}, leaving one {bids['group']} out",
        f"ROIs       {listing(group_rois(config, subjects[0])) or 'the matrices of each file'}",
    ]


def _of_studies(config: Config) -> list[str]:
    counts, hours = {}, {}
    for sweep, networks in new_networks(resolve_sweeps(config["cpro"]).values()):
        counts[sweep.name] = len(networks)
        hours[sweep.name] = len(networks) * training_seconds(sweep.recipe) / 3600
    others = sum(counts.values()) - counts[MAIN]
    device = "a GPU" if config["device"] == "cuda" else "the CPU"
    lines = [
        f"Study 1, networks  {counts[MAIN]} for the main figures and {others} for the sweeps, "
        f"trained on {device}",
        f"Study 2, choices   {_choices(config)}",
        f"Study 2, BOLD      {_bold(config)}",
    ]
    if config["device"] == "cpu" and sum(hours.values()) > 1:
        lines += [
            f"From scratch, training takes roughly {sum(hours.values()):.1f} core-hours for `all`, "
            f"and {hours[MAIN]:.1f} for `main`.",
            "`./run reference` draws the results of our own full run, in under a minute.",
        ]
    return lines


def _choices(config: Config) -> str:
    if config["behaviour"] == "simulated":
        return "SIMULATED participants (for real ones: --config behaviour=published)"
    if config["behaviour"] == "published":
        return f"the authors' records, downloaded once into {config['downloads']}/ (2.4 MB)"
    return f"{len(list_subjects(config))} participants in {config['behaviour']}"


def _bold(config: Config) -> str:
    if config["bold"] == "simulated":
        return (
            "SIMULATED, to test the pipeline (for the authors': --configfile config/published.yaml)"
        )
    if config["bold"] == "published":
        size = published_bold()["gigabytes"]
        return f"the authors' files, downloaded once into {config['downloads']}/ (up to {size} GB)"
    return f"ROI files in {config['bold']}"
