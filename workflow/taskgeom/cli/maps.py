"""Map the geometry of patterns, by sphere or by parcel."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from math import isnan

from taskgeom.analysis.measures import names_where
from taskgeom.cli.analysis import (
    add_decoder,
    add_design,
    add_running,
    add_selection,
    add_variables,
    analysis_of,
    methods_files,
    patterns_of,
)
from taskgeom.cli.options import path, prepare_folder, write_folder
from taskgeom.cli.patterns import PLACES
from taskgeom.errors import InputError
from taskgeom.io.image_files import are_images


def describe(parser: ArgumentParser) -> None:
    """Add the arguments."""
    add = parser.add_argument_group("Data").add_argument
    add(
        "patterns",
        nargs="+",
        metavar="PATTERNS",
        help="Trials × voxels, or images with a volume per trial.",
    )
    add("labels", metavar="LABELS", help="CSV or TSV with a row per trial, in order of time.")
    add(
        "--mask",
        metavar="IMG",
        help="The voxels to map. By default, the image that taskgeom patterns wrote beside "
        "PATTERNS, or for images all voxels that have estimates.",
    )
    add_selection(add)

    regions = parser.add_argument_group("Spheres or parcels")
    add = regions.add_mutually_exclusive_group(required=True).add_argument
    add("--radius", type=float, metavar="MM", help="Measure a sphere around each voxel.")
    add("--parcels", metavar="IMG", help="Measure each label of a NIfTI, CIFTI or GIFTI image.")
    regions.add_argument("--centres", metavar="IMG", help="Put spheres only on these voxels.")
    add_design(parser)

    add = parser.add_argument_group("Measures").add_argument
    usual = ", ".join(names_where(lambda measure: measure.mapped_by_default and measure.of_factors))
    add("--measures", nargs="+", metavar="NAME", help=f"What to map (default: {usual}).")
    add_variables(add)
    add_decoder(parser)

    add = parser.add_argument_group("Running").add_argument
    add(
        "--out",
        type=path,
        required=True,
        metavar="DIR",
        help="The folder for the images, their list maps.tsv, their figure and methods.txt.",
    )
    add("--background", metavar="IMG", help="An anatomy or a BOLD series to draw the maps on.")
    add_running(add)


def run(options: Namespace) -> None:
    """Write an image per measure and target, and print their list."""
    from taskgeom.analysis.group_maps import map_files
    from taskgeom.analysis.maps import map_geometry
    from taskgeom.imaging.images import Image, read_mask
    from taskgeom.plotting.maps import plot_maps
    from taskgeom.plotting.style import FORMATS, render

    prepare_folder(options.out)
    patterns, mask = patterns_of(options), options.mask
    if not (mask or are_images(patterns)):
        beside = [path(patterns).with_name(name) for name in PLACES.values()]
        if all(file.exists() for file in beside):
            raise InputError(f"Both {' and '.join(map(str, beside))} exist. Give one as --mask.")
        mask = next((file for file in beside if file.exists()), beside[0])
    background = options.background and Image(*read_mask(path(options.background), first=True))
    regions = {key: getattr(options, key) for key in ("radius", "parcels", "centres", "measures")}
    maps = map_geometry(patterns, options.labels, mask=mask, **regions, **analysis_of(options))

    writers = map_files(maps) | methods_files(maps)
    if isinstance(next(iter(maps.values())), Image):  # a surface has no mesh to draw on
        chance = {key: 0 if isnan(level) else level for key, level in maps.chance.items()}
        excess = {
            key: Image(image.get_fdata() - chance[key], image.affine, image.header)
            for key, image in maps.items()
        }
        unit = f"sphere of {options.radius:g} mm around each voxel" if options.radius else "parcel"
        caption = f"The value of the {unit}, minus chance. No test was made."
        given = {"excess": excess, "caption": caption, "background": background}
        writers |= {f"maps.{kind}": partial(render, plot_maps, given) for kind in FORMATS}
    write_folder(options.out, writers, "maps")
    sys.stdout.write((options.out / "maps.tsv").read_text(encoding="utf-8"))
