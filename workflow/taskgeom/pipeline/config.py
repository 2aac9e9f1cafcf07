"""Checks on the config, made before any job starts."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from difflib import get_close_matches
from math import isfinite
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from snakemake.utils import update_config

from taskgeom.cpro.recipe import Recipe
from taskgeom.cpro.sweeps import MAIN, resolve_sweeps
from taskgeom.errors import InputError, nearest
from taskgeom.imaging.rois import default_rois
from taskgeom.io.files import require_file
from taskgeom.networks.own_code import file_and_name
from taskgeom.pipeline.rois import check_rois
from taskgeom.pipeline.sources import check_sources
from taskgeom.regimes.training import Training
from taskgeom.resources import ROOT, read_yaml

Config = dict[str, Any]


def check_config(config: Config) -> Config:
    """Return the config with the defaults added and its values parsed.

    Raises one error that lists every fault.
    """
    complete = read_yaml(ROOT / "config/config.yaml")
    update_config(complete, config)
    schema = read_yaml(ROOT / "workflow/schemas/config.schema.yaml")
    parsed: Config = _parse(complete, schema)
    _validate(parsed, schema, "docs/reference/config.md lists the keys.")
    _validate({"fmri": {"rois": default_rois()}}, schema, "Correct resources/rois.yaml.")
    for name, sweep in resolve_sweeps(parsed["cpro"]).items():
        section = "cpro" if name == MAIN else f"cpro.sweeps.{name}"
        _check_held_out(sweep.recipe, section)
        _check_training(sweep.settings, section)
    _check_training(parsed["experiment"], "experiment")
    if (task := parsed["experiment"]["task"]) != "none":
        require_file(Path(file_and_name(task)[0]))
    check_rois(parsed["fmri"])
    check_sources(parsed)
    return parsed


def check_networks(config: Config) -> None:
    """Try out the user's own modules, if there are any. That takes seconds, to import PyTorch."""
    recipes = [sweep.recipe for sweep in resolve_sweeps(config["cpro"]).values()]
    modules = [(recipe.network, recipe.units) for recipe in recipes if recipe.training.file]
    for name, units in dict.fromkeys(modules):
        from taskgeom.cpro.task import N_INPUTS
        from taskgeom.networks.cells import check_cell

        check_cell(name, N_INPUTS, units, config["device"])


def check_gpu() -> None:
    """Try out the GPU, in a process that ends, since a card may serve only one at a time."""
    from taskgeom.networks.autograd import check_device

    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(check_device, "cuda").result()


def _validate(config: Config, schema: dict[str, Any], advice: str) -> None:
    errors = Draft202012Validator(schema).iter_errors(config)
    if faults := sorted({fault for error in errors for fault in _describe(error, schema)}):
        raise InputError("\n".join([*faults, advice]))


def _parse(value: Any, schema: dict[str, Any]) -> Any:
    """Nested values from --config arrive as text, and so does YAML's 1e-3."""
    if isinstance(value, dict):
        known, other = schema.get("properties", {}), schema.get("additionalProperties") or {}
        return {str(key): _parse(item, known.get(key, other)) for key, item in value.items()}
    if isinstance(value, list):
        return [_parse(item, schema.get("items", {})) for item in value]
    kinds = {option.get("type") for option in schema.get("anyOf", [schema])}
    if type(value) not in (str, int, float):
        return value
    if "boolean" in kinds:
        return {"true": True, "false": False}.get(str(value).lower(), value)
    if "string" in kinds:
        return str(value)
    with suppress(ValueError):
        number = float(value)
        if not isfinite(number):
            return str(value)
        if "number" in kinds:
            return number
        if "integer" in kinds and number.is_integer():
            return value if isinstance(value, int) else int(number)
    return value


def _describe(error: ValidationError, root: dict[str, Any]) -> Iterator[str]:
    path = [str(part) for part in error.absolute_path]
    schema: Any = error.schema
    instance: Any = error.instance
    if error.validator == "additionalProperties":
        nearby = {key: ".".join([*path, inner]) for key, inner in _keys(schema).items()}
        for key in instance.keys() - schema["properties"].keys():
            name = ".".join([*path, str(key)])
            # A close spelling here comes first, then a key that belongs in another section.
            close = get_close_matches(str(key).lower(), nearby, cutoff=0.8)
            valid = nearby if close else _keys(root) | nearby
            near = nearest(key, valid)
            yield f"{name} is not a config key." + (
                f" The nearest is {valid[near]}." if near else ""
            )
    else:
        words = [
            word for option in schema.get("anyOf", [schema]) for word in option.get("enum", [])
        ]
        near = nearest(instance, words) if isinstance(instance, str) else None
        hint = f" The nearest is {near}." if near else ""
        yield f"{'.'.join(path)} must be {schema['description']}, not {instance!r}.{hint}"


def _keys(schema: dict[str, Any]) -> dict[str, str]:
    """Give each key at or below this level its dotted name: the nearest, and then the first."""
    sections = schema.get("properties", {})
    names = {key: key for key in sections}
    for key, section in sections.items():
        for inner, name in _keys(section).items():
            names.setdefault(inner, f"{key}.{name}")
    return names


def _check_held_out(recipe: Recipe, section: str) -> None:
    rules = [rule for context in recipe.held_out for rule in context]
    if repeated := sorted({rule for rule in rules if rules.count(rule) > 1}):
        raise InputError(
            f"{section}.held_out has {' and '.join(repeated)} more than once. "
            "Choose four contexts that have each rule once."
        )


def _check_training(settings: Mapping[str, Any], section: str) -> None:
    training = Training.of(settings)
    if training.network != "rnn" and (training.layer_norm != "learnt" or training.second_bias):
        raise InputError(
            f"{section}: layer_norm and second_bias belong to the network rnn. With "
            f"{training.network}, set them to learnt and false."
        )
    if (last := max(settings["checkpoints"], default=0)) > training.epochs:
        raise InputError(
            f"{section}.checkpoints has {last}, but training ends after {training.epochs} epochs."
        )
    if training.file:
        require_file(training.file)
