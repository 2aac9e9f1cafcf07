"""Study 1's sweeps: the networks and analyses of each, and how it departs from the paper."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from taskgeom.cpro.recipe import Recipe, departures

# Each of `measures.MEASURES`, with the settings that bear on it.
MEASURES = {
    "dimensionality": (
        "contexts_analysed",
        "centre_ratio",
        "centre_global",
        "square_ratio",
        "centre_contingency",
        "stimulus_at_rule",
    ),
    "decoding": (
        "contexts_analysed",
        "contexts_decoded",
        "folds",
        "fold_order",
        "decoding_targets",
        "classifier",
    ),
    "angles": ("contexts_analysed", "centre_angles"),
    "parallelism": (),
    "rsa": ("centre_rsa",),
}

# Settings that by default follow another: the word for that, and the other.
FOLLOWERS = {
    "centre_global": ("like_features", "centre_ratio"),
    "contexts_decoded": ("like_analysed", "contexts_analysed"),
}

MAIN = "main"
OTHER_NETWORK = "not the paper's network"


def simplest(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Put FOLLOWERS at their defaults where that means the same."""
    return dict(settings) | {
        key: word for key, (word, other) in FOLLOWERS.items() if settings[key] == settings[other]
    }


class Analysis(NamedTuple):
    """How hidden states are measured. config/README.md has the keys."""

    contexts_analysed: str = "all"
    centre_ratio: bool = True
    square_ratio: bool = False
    centre_contingency: bool = False
    stimulus_at_rule: str = "included"
    folds: int = 10
    decoding_targets: str = "conditions"
    classifier: str = "correlation"
    centre_angles: bool = True
    centre_global: bool | str = "like_features"
    fold_order: str = "random"
    centre_rsa: bool = False

    @classmethod
    def of(cls, settings: Mapping[str, Any], measure: str) -> "Analysis":
        """Pick out of a sweep's settings those that bear on one of MEASURES."""
        own = {key: value for key, value in simplest(settings).items() if key in MEASURES[measure]}
        if (decoded := own.pop("contexts_decoded", None)) in ("all", "held_out"):
            own["contexts_analysed"] = decoded
        return cls(**own)

    def centres(self, feature: str) -> bool:
        """Say whether a feature's participation ratio is that of centred patterns."""
        # The contingency has its own setting: two centred rows always have a ratio of 1.
        own = {"contingency": self.centre_contingency, "global": self.centre_global}.get(feature)
        return own if isinstance(own, bool) else self.centre_ratio

    @property
    def suffix(self) -> str:
        """What follows the measure in a file's name. Empty at the defaults."""
        return departures(self, self._fields)


class Sweep(NamedTuple):
    """Networks of one recipe at several scales and seeds. ``settings`` are complete."""

    name: str
    settings: Mapping[str, Any]

    @property
    def recipe(self) -> Recipe:
        return Recipe.of(self.settings)

    @property
    def folder(self) -> str:
        """Where under the results its tables, figures and verdicts go."""
        return "" if self.name == MAIN else f"sweeps/{self.name}/"

    def networks(self, ends: bool = False) -> list[tuple[float, int]]:
        """List the scales and seeds, or with ``ends`` those of the rich and lazy networks alone."""
        scales = sorted(self.settings["scales"])
        chosen = [scales[0], scales[-1]] if ends else scales
        return list(product(chosen, range(self.settings["seeds"])))

    def departures(self, protocol: Mapping[str, Mapping[str, Any]]) -> list[str]:
        """Compare with the ``protocol`` of this name. A user's own sweep meets the main one."""
        full, settings, texts = protocol.get(self.name, protocol[MAIN]), simplest(self.settings), []
        for key, expected in full.items():
            ours = settings[key]
            if key == "held_out":
                texts += [] if sorted(ours) == sorted(expected) else ["other held_out contexts"]
            elif key == "network":
                texts += [] if ours == expected else [f"{ours}, which is {OTHER_NETWORK}"]
            elif (sorted(ours) if isinstance(ours, list) else ours) != expected:
                texts.append(f"{key} {_text(ours)} (full: {_text(expected)})")
        return texts


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(f"{number:g}" for number in value)
    return str(value).lower()


def resolve_sweeps(cpro: Mapping[str, Any]) -> dict[str, Sweep]:
    """Return the main sweep, then the others, each of which replaces some of its settings."""
    changes = {MAIN: {}, **cpro["sweeps"]}
    return {name: Sweep(name, {**cpro, **own}) for name, own in changes.items()}


def control_sweeps(cpro: Mapping[str, Any], controls: Mapping[str, Any]) -> dict[str, Sweep]:
    """Return short runs of rich and lazy networks: as configured, then with one choice changed."""
    logic, sensory, motor = zip(*Recipe.of(cpro).held_out, strict=True)
    changes: dict[str, dict[str, Any]] = {"default": {}}
    # Rotating the rules against each other gives splits that share no context.
    for split, (s, m) in enumerate([(1, 2), (2, 1), (3, 3)], start=2):
        rules = zip(logic, sensory[s:] + sensory[:s], motor[m:] + motor[:m], strict=True)
        changes[f"split {split}"] = {"held_out": [*rules]}
    for key, noun, values in (
        ("stimulus_order", "order", ("fixed", "shuffled")),
        ("input_weights", "inputs", ("linear", "recurrent", "gaussian")),
    ):
        changes |= {f"{value} {noun}": {key: value} for value in values if value != cpro[key]}
    short = {"scales": _ends(cpro), "seeds": controls["seeds"], "epochs": controls["epochs"]}
    # No name of a user's sweep starts with an underscore.
    return {
        variant: Sweep(f"_{variant.replace(' ', '_')}", {**cpro, **short, **own})
        for variant, own in changes.items()
    }


def practice_sweeps(cpro: Mapping[str, Any], people: Mapping[str, Any]) -> dict[int, Sweep]:
    """Return rich and lazy networks, by their number of training contexts."""
    pairs = {**cpro, "scales": _ends(cpro), "seeds": people["seeds"]}
    return {
        n: Sweep(f"_practice_{n}", pairs | {"training_contexts": n})
        for n in sorted(people["training_contexts"])
    }


def _ends(cpro: Mapping[str, Any]) -> list[float]:
    return [min(cpro["scales"]), max(cpro["scales"])]


def own_networks(sweeps: Iterable[Sweep]) -> Iterator[tuple[Sweep, list[tuple[float, int]]]]:
    """Yield each sweep with the networks that no earlier one has, if there are any."""
    taken: defaultdict[Recipe, set[tuple[float, int]]] = defaultdict(set)
    for sweep in sweeps:
        if own := sorted(set(sweep.networks()) - taken[sweep.recipe]):
            taken[sweep.recipe].update(own)
            yield sweep, own
