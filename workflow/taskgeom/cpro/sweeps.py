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

# Settings that by default follow another: the word for that, and the leader.
FOLLOWERS = {
    "centre_global": ("like_features", "centre_ratio"),
    "contexts_decoded": ("like_analysed", "contexts_analysed"),
}

MAIN = "main"
OTHER_NETWORK = "not the paper's network"


def resolve_followers(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Give each of FOLLOWERS that follows its leader that one's value."""
    return dict(settings) | {
        key: settings[leader] for key, (word, leader) in FOLLOWERS.items() if settings[key] == word
    }


class Analysis(NamedTuple):
    """How hidden states are measured. docs/reference/config.md has the keys."""

    contexts_analysed: str = "all"
    centre_ratio: bool = True
    square_ratio: bool = False
    centre_contingency: bool = False
    stimulus_at_rule: str = "included"
    folds: int = 10
    decoding_targets: str = "conditions"
    classifier: str = "correlation"
    centre_angles: bool = True
    centre_global: bool = True
    fold_order: str = "random"
    centre_rsa: bool = False

    @classmethod
    def of(cls, settings: Mapping[str, Any], measure: str) -> "Analysis":
        """Pick out of a sweep's settings those that bear on one of MEASURES."""
        resolved = resolve_followers(settings)
        chosen = {key: resolved[key] for key in MEASURES[measure]}
        if "contexts_decoded" in chosen:
            chosen["contexts_analysed"] = chosen.pop("contexts_decoded")
        return cls(**chosen)

    def centres(self, feature: str) -> bool:
        """Say whether a feature's participation ratio is that of centred patterns."""
        # The contingency has its own setting: two centred rows always have a ratio of 1.
        apart = {"contingency": self.centre_contingency, "global": self.centre_global}
        return apart.get(feature, self.centre_ratio)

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
        scales = end_scales(self.settings) if ends else sorted(self.settings["scales"])
        return list(product(scales, range(self.settings["seeds"])))

    def stages(self) -> list[Recipe]:
        """Return the recipe as it is at each checkpoint and at the end.

        A run that stops early takes the same steps, so a checkpoint is a recipe with fewer epochs.
        """
        epochs = sorted({*self.settings["checkpoints"], self.recipe.epochs})
        return [self.recipe._replace(epochs=epoch) for epoch in epochs]

    def departures(self, protocol: Mapping[str, Mapping[str, Any]]) -> list[str]:
        """Compare with the ``protocol`` of this name. A user's own sweep meets the main one."""
        full = protocol.get(self.name, protocol[MAIN])
        settings, texts = resolve_followers(self.settings), []
        for key, expected in full.items():
            ours = settings[key]
            if key in FOLLOWERS and ours == settings[FOLLOWERS[key][1]]:
                continue  # any departure is reported for the setting that it follows
            if key == "held_out":
                if sorted(ours) != sorted(expected):
                    texts.append("other held_out contexts")
            elif key == "network":
                if ours != expected:
                    texts.append(f"{ours}, which is {OTHER_NETWORK}")
            elif (sorted(ours) if isinstance(ours, list) else ours) != expected:
                texts.append(f"{key} {_text(ours)} (full: {_text(expected)})")
        return texts


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(f"{number:g}" for number in value)
    return str(value).lower()


def resolve_sweeps(cpro: Mapping[str, Any]) -> dict[str, Sweep]:
    """Return the main sweep, then the others, each of which replaces some of its settings."""
    sweeps = {MAIN: {}, **cpro["sweeps"]}
    return {name: Sweep(name, {**cpro, **changes}) for name, changes in sweeps.items()}


def end_scales(settings: Mapping[str, Any]) -> list[float]:
    """Return the scales of the rich and of the lazy networks."""
    return [min(settings["scales"]), max(settings["scales"])]


def new_networks(sweeps: Iterable[Sweep]) -> Iterator[tuple[Sweep, list[tuple[float, int]]]]:
    """Yield each sweep with the networks that no earlier one has, if there are any."""
    taken: defaultdict[Recipe, set[tuple[float, int]]] = defaultdict(set)
    for sweep in sweeps:
        if networks := sorted(set(sweep.networks()) - taken[sweep.recipe]):
            taken[sweep.recipe].update(networks)
            yield sweep, networks
