"""report.html. The page is one file that asks for nothing outside itself."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from weka_gudel.benchmark.commands import commands_of, settings_as_typed
from weka_gudel.errors import InputError
from weka_gudel.files import REPORT
from weka_gudel.report import glossary, sheets
from weka_gudel.report.comparisons import BESIDE_VERDICT, in_words, ranking_table
from weka_gudel.report.figures.answers import of_predictions, of_probabilities
from weka_gudel.report.figures.bags import CHARTS
from weka_gudel.report.figures.drawing import Drawing
from weka_gudel.report.figures.rankings import of_ranking, of_verdict
from weka_gudel.report.figures.sweeps import of_bvd, of_sweep, panels_of
from weka_gudel.report.files import store_report
from weka_gudel.report.listings import bvd_sheets, metrics_sheet, sweep_sheet, trust_cells
from weka_gudel.report.markup import candidates_sheet, html_template
from weka_gudel.report.paths import hide_folders, without_folders
from weka_gudel.report.terminal import cost_table, evaluation
from weka_gudel.report.text import Sheet, counted, joined
from weka_gudel.report.verdict import Statement, overview, statement_on
from weka_gudel.results.kept import KeptFits
from weka_gudel.results.names import Names, names_in
from weka_gudel.results.rows import BVD_COLUMNS, bvd_columns, bvd_rows
from weka_gudel.results.study import Study
from weka_gudel.spec.keys import Use
from weka_gudel.stats.across import FEWEST_DATASETS
from weka_gudel.stats.comparing import as_one_family
from weka_gudel.stats.comparison import on_most_datasets
from weka_gudel.stats.verdict import is_stack
from weka_gudel.stats.views import BagView, series_of, views_of
from weka_gudel.store.fits import FitFiles

# A longer ranking is left to its table.
_MOST_ROWS_DRAWN = 30
# The characters at a warning's start that tell its kind.
_KIND = 16
# These figures say little of a single data set.
_OF_MANY = ("fixes_and_breaks", "against_control", "diversity_plane")
_OF_FITS = ("kappa_error", "margins")
_WITHOUT_FITS = (
    "The figures of the members' pairs and of the margins need the fits, which were not kept. The "
    "command at the foot of this page keeps them if you add --keep-members."
)
_OF_COSTS = "A row is a true class, and a column a predicted one."


class Section(NamedTuple):
    """Its parts are paragraphs, tables and figures."""

    title: str
    parts: list[str | Sheet | Drawing]


def write_report(study: Study, folder: Path) -> Path:
    given, study = study.manifest, replace(study, manifest=without_folders(study.manifest))
    manifest, names, said = study.manifest, names_in(study.manifest), statement_on(study)
    datasets = manifest.span.datasets
    sections = [section for section in _sections(study, said, names, folder) if section.parts]
    figure = said and of_verdict(said, names)
    parts = (figure, *(part for section in sections for part in section.parts))
    methods = dict.fromkeys(evaluation(manifest, name, manifest.span.runs) for name in datasets)
    files = {one.stem: one.files() for one in parts if isinstance(one, Drawing)}
    subject = (
        joined([*map(names, datasets)]) if len(datasets) < 4 else counted(len(datasets), "data set")
    )
    page = html_template("page.html").render(
        subject=subject,
        method=f"{' or '.join(methods)}, seed {manifest.seed_of(1)}",
        gaps=study.gaps(),
        notices=_notices(study),
        said=said,
        candidates=said and candidates_sheet(said),
        candidates_figure=figure,
        anchors={
            names(name): f"data-{place}"
            for place, name in enumerate(dict.fromkeys(r.dataset.name for r in study.results), 1)
        },
        sections=sections,
        files=files,
        key=names.key,
        manifest=manifest,
        hides_folders=manifest.datasets != given.datasets,
        settings=settings_as_typed(manifest.options),
        commands=commands_of(manifest, "results"),
    )
    store_report(folder, hide_folders(page, manifest), files)
    return folder / REPORT


def _notices(study: Study) -> list[str]:
    """A kind of warning that many data sets get comes after the unusual ones."""
    entries = (study.manifest.datasets[name] for name in study.manifest.span.datasets)
    kinds = {
        notice: notice.removeprefix(entry.name)[:_KIND]
        for entry in entries
        for notice in entry.notices
    }
    uses = Counter(kinds.values())
    return sorted(kinds, key=lambda notice: uses[kinds[notice]])


def _sections(
    study: Study, said: Statement | None, names: Names, folder: Path
) -> Iterator[Section]:
    by_dataset = study.by_dataset()
    yield Section("Bias, variance and diversity", list(_bvd(study)))
    yield Section("The sweep", list(_sweeps(study, names)))
    if said:
        yield Section("Across data sets", list(_across(study, said, names)) * (len(by_dataset) > 1))
    fits = KeptFits(study.manifest, FitFiles(folder))
    yield Section("How the bags vote", list(_bags(study, said, fits)))
    yield Section("The stack's trust", list(_trust(study, names)))
    if said:
        yield Section("Metrics", list(_metrics(study, said, names)))
    costs = (
        Sheet(f"{names(name)}: costs", cost_table(study, name), _OF_COSTS)
        for name in study.manifest.span.datasets
    )
    yield Section("The data", [sheets.data_sheet(study, names), *(s for s in costs if s.cells)])
    yield Section("Every result", [sheets.results_sheet(study, one, names) for one in by_dataset])
    if said:
        yield Section("Confusion matrix", list(_confusions(said, names)))
        yield Section("Predicted against true", list(_predictions(said, names)))


def _bvd(study: Study) -> Iterator[Sheet | Drawing]:
    rows, columns = bvd_rows(study), bvd_columns(study)
    yield from bvd_sheets(rows, columns)
    if rows and columns != BVD_COLUMNS:
        yield of_bvd(rows, columns)


def _sweeps(study: Study, names: Names) -> Iterator[Sheet | Drawing]:
    if series := series_of(study, study.results):
        yield from (sweep_sheet(views, names, True) for views in series)
        yield of_sweep(panels_of(series))


def _bags(study: Study, said: Statement | None, fits: KeptFits) -> Iterator[str | Sheet | Drawing]:
    """The paper's table for each learner's largest bag. Of a sweep, only for the best bag."""
    ranking = said and said.ranking
    advised = (
        ranking and (ranking.use if is_stack(ranking.use) else ranking.bag or ranking.use).key.model
    )
    models = dict.fromkeys(result.key.model for result in study.results if result.key.voting)
    if models:
        opening = (
            "Each row starts from the member loss, which is how the members do before they are "
            "combined. Combining mends a part of that and spoils a part, and the loss remains."
        )
        yield opening + f" {glossary.OF_BASES[study.basis]}" * study.loss.has_schemes
    for model in models:
        is_advised = bool(advised) and advised in (model, model._replace(use=Use.ALONE))
        if is_advised or not model.swept:
            own = study.manifest.own_voting(model)[1]
            is_held = any(
                r.key.model == model and r.cells["weighting"] == own for r in study.results
            )
            view = replace(
                BagView.of(study, model=model, weighting=own if is_held else None), fits=fits
            )
            yield sheets.bag_sheet(view)
            yield from _charts(view, is_advised)


def _charts(view: BagView, is_advised: bool) -> Iterator[Drawing | str]:
    """A sentence stands for the figures whose fits were not kept."""
    extra = [*_OF_MANY * (len(view.datasets) > 1), *_OF_FITS] * is_advised
    for name in (name for name in ("decomposition", "curves", *extra) if CHARTS[name].fits(view)):
        if name in _OF_FITS and not view.has_fits:
            yield _WITHOUT_FITS
            return
        yield CHARTS[name].of(view)


def _trust(study: Study, names: Names) -> Iterator[Sheet]:
    note = " A total above 1 sharpens the bags' probabilities, and one below 1 softens them."
    largest = {
        view.key.model: view for view in views_of(study, study.results) if trust_cells(view, names)
    }
    for view in largest.values():
        title, cells = f"The stack of {names.bag(view.key)}", trust_cells(view, names)
        yield Sheet(title, cells, glossary.OF_TRUST + note * study.loss.has_schemes)


def _confusions(said: Statement, names: Names) -> Iterator[Sheet]:
    results = (said.ranking.use.results[dataset] for dataset in said.ranking.datasets)
    return filter(None, (sheets.confusion_sheet(result, names) for result in results))


def _predictions(said: Statement, names: Names) -> Iterator[str | Drawing]:
    use = said.ranking.use
    for place, dataset in enumerate(said.ranking.datasets if use.loss.is_for_numbers else ()):
        try:
            yield of_predictions(use.results[dataset], names, place)
        except InputError as error:
            yield error.args[0]
            return


def _across(study: Study, said: Statement, names: Names) -> Iterator[str | Sheet | Drawing]:
    yield overview(said, names)._replace(lists_datasets=True)
    for family in as_one_family(on_most_datasets(said.ranking.methods)):
        cells = in_words(ranking_table(family, names, said.ranking))
        note = (
            "Wins and differences are against the control, which is "
            f"{family.control.title(names)}. {BESIDE_VERDICT}"
        )
        yield Sheet(
            "The ranking", cells, note, [*glossary.of_loss(study.loss)[-1:], *glossary.OF_RANKING]
        )
        if len(family.datasets) >= FEWEST_DATASETS and len(family.methods) <= _MOST_ROWS_DRAWN:
            yield of_ranking(family, names, with_groups=False)


def _metrics(study: Study, said: Statement, names: Names) -> Iterator[Sheet | Drawing]:
    yield from of_probabilities(said, names)
    yield from (metrics_sheet(study, one, names) for one in study.by_dataset() if study.metrics)
