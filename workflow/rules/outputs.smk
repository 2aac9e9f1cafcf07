# The names of tables, figures and verdicts, and the lists that rule files add theirs to.

from taskgeom.report.claims import in_scope, tables_read


class FurtherTarget(NamedTuple):
    """A target outside `all`. The report shows its figures and verdicts once it has run."""

    figures: list
    verdicts: str | None  # a file's name


CLAIMS = read_yaml(RESOURCES / "claims.yaml")
TEMPLATES = [ROOT / "workflow/report" / name for name in ("page.html", "stories.html")]
REFERENCE = "reference/"  # the folder of the shipped results, laid out as any run's
OWN_TASK = "experiment/"  # the folder of the results on a user's own task
FIGURES = {}
FURTHER_TARGETS = {}
PREDICTIONS = {}  # a further target's file of statements
REPORT_FIGURES = {}  # by the prefix of a report's name


def add_figures(folder):
    """Take up the figures that a folder of the library lists, and return their names."""
    listed = list_figures(folder)
    FIGURES.update(listed)
    return [*listed]


def add_target(name, *folders, judged=False):
    """Take up a further target's figures and any predictions.yaml, and return the files to build.

    A target that is ``judged`` has a rule of its own for its verdicts.
    """
    names = [figure for folder in folders for figure in add_figures(folder)]
    if (predictions := PACKAGE / folders[0] / "predictions.yaml").exists():
        PREDICTIONS[name] = predictions
    verdicts = f"{name}.tsv" if judged or name in PREDICTIONS else None
    FURTHER_TARGETS[name] = FurtherTarget(names, verdicts)
    return [*figure_files(names), RESULTS / verdicts] if verdicts else figure_files(names)


def table_path(name, folder=""):
    """Where a table lies under the results. One named SWEEP/TABLE is that sweep's."""
    sweep, _, table = name.rpartition("/")
    if sweep:
        folder = (folder if folder == REFERENCE else "") + SWEEPS[sweep].folder
    return f"{folder}tables/{table}.tsv"


def table_files(names, folder=""):
    return [RESULTS / table_path(name, folder) for name in names]


def figure_files(names, folder=""):
    return [RESULTS / f"{folder}figures/{name}.pdf" for name in names]


def drawn(stem, figure=None):
    """A figure's two outputs. The image goes into `snakemake --report`."""
    image = report(
        f"{stem}.png",
        caption="../report/figure.rst",
        category=lambda wildcards: wildcards.get("sweep") or wildcards.get("origin") or "Figures",
        labels=lambda wildcards: {"figure": FIGURES[figure or wildcards.figure].title},
    )
    return [f"{stem}.pdf", image]


def claim_tables(scope):
    return tables_read(in_scope(CLAIMS, scope))


def prediction_tables(wildcards):
    return tables_read(read_yaml(PREDICTIONS[wildcards.target])["statements"])


def report_entries(names, verdicts=None):
    """Describe some figures to a report, with their paths under the results."""
    return [
        {
            "name": name,
            "title": FIGURES[name].title,
            "text": FIGURES[name].text,
            "image": f"figures/{name}.png",
            "tables": {table: table_path(table) for table in FIGURES[name].tables},
            "verdicts": verdicts,
        }
        for name in names
    ]


def further_entries(targets):
    return [
        entry
        for name, target in FURTHER_TARGETS.items()
        if name in targets
        for entry in report_entries(target.figures, target.verdicts)
    ]


def entry_files(entries, tables=True, folder=""):
    paths = []
    for entry in entries:
        paths += [entry["image"], entry["verdicts"], *(entry["tables"].values() if tables else [])]
    return [RESULTS / folder / path for path in dict.fromkeys(paths) if path]
