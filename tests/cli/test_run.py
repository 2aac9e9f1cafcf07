import pytest
from snakemake.cli import get_argument_parser

from taskgeom.cli.run import snakemake_arguments


@pytest.mark.parametrize(
    ("arguments", "files", "targets"),
    [
        ("all", [], ["all"]),
        ("quick", ["quick.yaml"], []),
        ("quick cpro --cores 1", ["quick.yaml"], ["cpro"]),
        ("quick pfc --configfile mine.yaml", ["quick.yaml", "mine.yaml"], ["pfc"]),
        ("quick --configfile=mine.yaml all", ["quick.yaml", "mine.yaml"], ["all"]),
    ],
)
def test_quick_combines_with_the_users_arguments(arguments, files, targets):
    parsed = get_argument_parser().parse_args(snakemake_arguments(arguments.split()))
    assert [str(path).split("/")[-1] for path in parsed.configfile or []] == files
    assert list(parsed.targets) == targets
