"""Maps on disk, and their test across a group."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from nibabel.affines import apply_affine
from nilearn.mass_univariate import permuted_ols
from numpy.typing import NDArray

from taskgeom.analysis.contrasts import FAMILY, MOST, require_same_levels
from taskgeom.analysis.measures import names_where, untested_in_groups
from taskgeom.errors import InputError, listing
from taskgeom.imaging.images import Image, is_simulated
from taskgeom.io.tables import read_user_table, write_user_table
from taskgeom.maps import Maps
from taskgeom.stats.effects import ALPHA
from taskgeom.stats.means import mean_of_known

log = logging.getLogger(__name__)

Key = tuple[str, str]  # a measure and its target
MIN_PARTICIPANTS = 2


class GroupMap(NamedTuple):
    """Images, with NaN where any participant lacks what is tested."""

    # The mean less any chance level. A corrected value has one only if MOST participants do.
    mean: Image
    t: Image
    p: Image  # one-tailed, and corrected for the family of the map's voxels


def file_stems(keys: Iterable[Key]) -> dict[Key, str]:
    """Name each map's file, with only the characters that every system takes."""
    stems: dict[Key, str] = {}
    for key in keys:
        stem = re.sub(r"[^A-Za-z0-9_-]+", "-", "_".join(key))[:80]
        taken = {earlier.lower() for earlier in stems.values()}
        stems[key] = f"{stem}_{len(stems) + 1}" if stem.lower() in taken else stem
    return stems


def map_files(maps: Any) -> dict[str, Callable[[Path], object]]:
    """Return by file name what writes `map_geometry`'s images, their index and any parcels."""
    suffix = ".nii.gz" if isinstance(next(iter(maps.values())), Image) else ".dscalar.nii"
    rows = [(*key, maps.chance[key], stem + suffix) for key, stem in file_stems(maps).items()]
    index = pd.DataFrame(rows, columns=["measure", "target", "chance", "file"])
    images = {file: maps[measure, target].to_filename for measure, target, _, file in rows}
    if maps.statistics:  # no map's name has a dot, so these cannot clash with one
        files = {key: f"{file_stems(maps)[key]}.statistic{suffix}" for key in maps.statistics}
        index["statistic_file"] = [files.get(key) for key in maps]
        images |= {file: maps.statistics[key].to_filename for key, file in files.items()}
    tables = {"maps.tsv": index, "parcels.tsv": maps.parcels}
    return images | {
        name: partial(write_user_table, table)
        for name, table in tables.items()
        if table is not None
    }


def listed_files(index: pd.DataFrame) -> list[str]:
    """Name all the images of a ``maps.tsv``."""
    return [*index.filter(["file", "statistic_file"]).stack().dropna()]


def joined(pieces: Sequence[Any]) -> Image:
    """Put together images that each have a part of a map."""
    values = np.fmax.reduce([np.asarray(piece.dataobj) for piece in pieces])
    return Image(values, pieces[0].affine, pieces[0].header)


def group_map(
    images: Mapping[str, Any], chances: Sequence[float], permutations: int, seed: int
) -> GroupMap:
    """Test the maps of some participants against their chance levels, by flipping their signs.

    The family-wise error is held by the largest t of each permutation (Nichols and Holmes, 2002).
    """
    (name, first), *others = images.items()
    if len(images) < MIN_PARTICIPANTS:
        raise InputError("A group map needs two participants. For one, run taskgeom maps.")
    odd = [
        other
        for other, image in others
        if image.shape != first.shape or not np.allclose(image.affine, first.affine, atol=1e-3)
    ]
    if odd:
        raise InputError(
            f"The maps of {listing(odd)} are on another grid than those of {name}, and so may be "
            "in another space. Take all participants' BOLD in one template, at one resolution."
        )
    shared = np.all([np.isfinite(image.dataobj) for image in images.values()], axis=0)
    excess = (
        np.array([np.asarray(image.dataobj, float)[shared] for image in images.values()])
        - np.c_[chances]
    )
    t = p = np.zeros(0)
    if shared.any():
        # Where all participants agree, as at ceiling, t would divide by 0.
        agree = np.ptp(excess, axis=0) < 1e-7
        spread = np.where(agree, 1e-5 * np.linspace(-1, 1, len(images))[:, None], 0)
        ones = np.ones((len(images), 1))
        found = permuted_ols(
            ones, excess + spread, n_perm=permutations, two_sided_test=False, random_state=seed
        )
        t, p = found["t"][0], 10 ** -found["logp_max_t"][0]

    def image(values: NDArray[np.float64]) -> Image:
        whole = np.full(first.shape, np.nan, np.float32)
        whole[shared] = values
        return Image(whole, first.affine, first.header)

    return GroupMap(image(excess.mean(axis=0)), image(t), image(p))


def read_maps(folder: Path) -> Maps:
    """Read the volumes that `map_files` wrote."""
    maps = Maps()
    maps.chance, maps.statistics = {}, {}
    for row in read_user_table(folder / "maps.tsv").to_dict("records"):
        key = row["measure"], row["target"]
        maps[key], maps.chance[key] = (
            Image.from_filename(folder / row["file"]),
            float(row["chance"]),
        )
        if pd.notna(statistic := row.get("statistic_file")):
            maps.statistics[key] = Image.from_filename(folder / statistic)
    return maps


def require_one_space(spaces: Mapping[str, str]) -> None:
    """Refuse participants whose maps name different spaces. An empty name stands for none."""
    examples: dict[str, str] = {}
    for subject, space in spaces.items():
        examples.setdefault(space, subject)
    if len(examples) > 1:
        named = (f"{subject} in {space or 'its own'}" for space, subject in examples.items())
        raise InputError(
            f"The maps are in different spaces: {listing(named)}. Set bids.space to one that all "
            "have."
        )
    if "" in examples:
        log.warning("The BOLD names no space. Check that all participants are in one template.")


def group_maps(
    participants: Mapping[str, Maps], permutations: int, seed: int
) -> dict[Key, GroupMap]:
    """Test each of the participants' maps. Where all have a statistic, that is tested against 0."""
    everyone, maps = [*participants.values()], {}
    for key in dict.fromkeys(key for own in everyone for key in own):
        if lacking := [name for name, own in participants.items() if key not in own]:
            raise InputError(f"{listing(lacking)} lack the map {' '.join(key)}. Map all alike.")
        images, measure = {name: own[key] for name, own in participants.items()}, key[0]
        if not all(isinstance(image, Image) for image in images.values()):
            raise InputError("Surfaces get no group map. Compare the tables of their parcels.")
        chances = np.nan_to_num([own.chance[key] for own in everyone]).tolist()
        levels = {"subject": [*participants], "measure": measure, "target": key[1], "value": 0.0}
        fix = "Map the same levels in all, with where."
        require_same_levels(pd.DataFrame(levels).assign(chance=chances), FAMILY, "subject", fix)
        if all(key in own.statistics for own in everyone):
            statistics = {name: own.statistics[key] for name, own in participants.items()}
            found = group_map(statistics, [0] * len(everyone), permutations, seed)
        else:
            found = group_map(images, chances, permutations, seed)
        if measure in names_where(lambda record: record.corrected is not None):
            found = found._replace(mean=_mean_of_most([*images.values()], chances))
        if measure in untested_in_groups():
            blank = Image(
                np.full(found.t.shape, np.nan, np.float32), found.t.affine, found.t.header
            )
            found = found._replace(t=blank, p=blank)
        maps[key] = found
    return maps


def _mean_of_most(images: Sequence[Any], chances: Sequence[float]) -> Image:
    pairs = zip(images, chances, strict=True)
    excess = np.array([np.asarray(image.dataobj, float) - chance for image, chance in pairs])
    mean = np.where(np.isfinite(excess).mean(axis=0) >= MOST, mean_of_known(excess, 0), np.nan)
    return Image(mean.astype(np.float32), images[0].affine, images[0].header)


def peaks(maps: Mapping[Key, GroupMap]) -> pd.DataFrame:
    """Count each map's ``voxels`` and the ``significant`` ones, and describe its largest t."""
    rows = []
    for (measure, target), group in maps.items():
        mean, t, p = (image.get_fdata() for image in group)
        peak = np.unravel_index(np.nan_to_num(t, nan=-np.inf).argmax(), t.shape)
        place = np.full(3, np.nan) if np.isnan(t[peak]) else apply_affine(group.t.affine, peak)
        counts = (np.isfinite(mean) | np.isfinite(t)).sum(), (p <= np.float32(ALPHA)).sum()
        bold = "simulated" if is_simulated(group.t) else "real"
        rows.append((measure, target, *counts, *place, mean[peak], t[peak], p[peak], bold))
    return pd.DataFrame(
        rows,
        columns=["measure", "target", "voxels", "significant", *"xyz", "mean", "t", "p", "bold"],
    )
