# Functions that name the files of the rules.

# Figures and claims


def with_tests(*measures):
    return [f"cpro_{measure}{kind}" for measure in measures for kind in ("", "_tests")]


def of_sweeps(sweeps, tables):
    return [f"{sweep}/{table}" for table in tables for sweep in sweeps]


def table_file(name, folder=""):
    sweep, _, table = name.rpartition("/")
    return RESULTS / f"{SWEEPS[sweep].folder if sweep else folder}tables/{table}.tsv"


def figures(names, folder="", format="pdf"):
    return [RESULTS / f"{folder}figures/{name}.{format}" for name in names]


def claim_tables(scope):
    return tables_read(in_scope(CLAIMS, scope))


def conclusion_tables():
    return tables_read(in_scope(read_yaml(RESOURCES / "conclusions.yaml"), "all"))


def prediction_tables(wildcards):
    statements = read_yaml(RESOURCES / "predictions.yaml")[wildcards.target]["statements"]
    return tables_read(statements)


def scope_of(wildcards):
    return SCOPES[wildcards.prefix]


def report_figure(name, verdicts=None):
    tables = {table: str(table_file(table)) for table in FIGURE_TABLES[name]}
    files = {"image": str(*figures([name], format="png")), "tables": tables, "verdicts": verdicts}
    return {"name": name, **files, **CAPTIONS[name]}


def report_figures(wildcards):
    return [report_figure(name) for name in REPORT_FIGURES[scope_of(wildcards)]]


def awaited():
    """The further targets that this command builds. A report shows the others as it finds them."""
    return FURTHER_TARGETS.keys() & workflow.dag_settings.targets


def further_figures(targets):
    return [
        report_figure(name, str(RESULTS / f"{target}.tsv") if judged else None)
        for target, (names, judged) in FURTHER_TARGETS.items()
        for name in names
        if target in targets
    ]


def found_files():
    """The other further targets' own files. Not their tables, some of which this run may write."""
    shown = further_figures(FURTHER_TARGETS.keys() - awaited())
    return [own[kind] for own in shown for kind in ("image", "verdicts") if own[kind]]


def figure_files(shown):
    files = ([own["image"], *own["tables"].values(), own["verdicts"]] for own in shown)
    return list(dict.fromkeys(file for own in files for file in own if file))


def drawn(stem, figure=None):
    """A figure's two files. The image goes into `snakemake --report`."""
    title = lambda wildcards: CAPTIONS[figure or wildcards.figure]["title"]
    image = report(
        f"{stem}.png",
        caption="../report/figure.rst",
        category=lambda wildcards: wildcards.get("sweep") or "Figures",
        labels=lambda wildcards: {"figure": title(wildcards)},
    )
    return [f"{stem}.pdf", image]


# Study 1


def recipe_of(wildcards):
    return RECIPES[wildcards.recipe].params


def network_files(recipe, networks, file):
    return [
        NETWORKS / NETWORK.format(recipe=recipe.name, scale=scale, seed=seed) / file
        for scale, seed in networks
    ]


def sweep_of(wildcards):
    return FOLDERS[wildcards.sweep]


def sweep_files(wildcards, file, ends=False):
    sweep = sweep_of(wildcards)
    return network_files(sweep.recipe, sweep.networks(ends), file)


def measure_files(wildcards, measure, ends=False):
    suffix = Analysis.of(sweep_of(wildcards).settings, measure).suffix
    return sweep_files(wildcards, f"{measure}{suffix}.tsv", ends)


def searched_networks(wildcards):
    sweep = SEARCHED[wildcards.run]
    return {measure: sweep.networks(ends=measure != OF_ALL_SCALES) for measure in CROSSED}


def searched_files(wildcards):
    sweep = SEARCHED[wildcards.run]
    return {
        "given": [table_file(name, sweep.folder) for name in UNCHANGED],
        **{
            measure: network_files(sweep.recipe, networks, f"readings_{measure}.tsv")
            for measure, networks in searched_networks(wildcards).items()
        },
    }


def people_checksums(wildcards):
    with refusing_bad_input():
        require_data(config, "people", "the events of OpenNeuro's ds003701")
        return "" if PEOPLE["data"] == "published" else stamps(find_events(PEOPLE_FOLDER))


# Study 2


def first_few(participants):
    return None if participants == "all" else participants


def second_checksums(wildcards):
    with refusing_bad_input():
        require_data(config, "replication", "the records of Heo, Sung and Lee (2021)")
        records = [] if SECOND == "published" else find_records(SECOND_RECORDS)
        return {record.subject: record.sha256 for record in records}


def per_participant(files):
    return lambda wildcards: expand(files, subject=SCANNED, **wildcards)


def bold_files(wildcards):
    if DOWNLOADED:  # not ancient(), or Snakemake would skip all later jobs when this one reruns
        return rules.pfc_download_bold.output[0]
    files = [BOLD / file for file in (MARKS, *series_files(wildcards.subject, ROIS).values())]
    return [file for file in files if file.exists()]  # the job names a missing one


# A user's BIDS dataset


def bids_inputs(wildcards, rois_of=None):
    rois = (rois_of or group_rois)(config, wildcards.participant).values()
    files = input_files(DATASET, wildcards.participant, BIDS)
    files += [path for roi in rois for path in files_of(roi)]
    return [file for file in files if file.exists()]  # the job explains a link that dangles
