"""report.html. The page is one file that asks for nothing outside itself."""

import base64
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from weka_gudel.files import REPORT, write_text
from weka_gudel.report import gallery, glossary, sheets
from weka_gudel.report.comparisons import ranking_note, ranking_table
from weka_gudel.report.figures.files import Drawing, remove_figures, write_figures
from weka_gudel.report.listings import bvd_cells, metrics_table
from weka_gudel.report.remarks import trust_cells
from weka_gudel.report.sheets import Sheet
from weka_gudel.report.terminal import cost_table, evaluation
from weka_gudel.report.text import counted, harmless, joined
from weka_gudel.report.verdict import (
    Statement,
    overview_caption,
    overview_cells,
    statement_on,
)
from weka_gudel.results.rows import bvd_rows
from weka_gudel.results.study import Study
from weka_gudel.spec.command import commands_of
from weka_gudel.spec.names import Names, names_in
from weka_gudel.spec.options import STORED
from weka_gudel.stats.across import FEWEST_DATASETS
from weka_gudel.stats.comparing import as_one_family
from weka_gudel.stats.comparison import methods_in, on_most_datasets
from weka_gudel.stats.views import BagView, views_of
from weka_gudel.store.manifest_file import settings_of

# A longer ranking is left to its table.
_MOST_ROWS_DRAWN = 30
# The characters at a warning's start that tell its kind.
_KIND = 16
_AS_ABOVE = (
    "The columns and schemes are those of 'How the bags vote'. A baseline is a model's own answer: "
    "a learner alone, or Weka's Bagging of it."
)


class Section(NamedTuple):
    """Its parts are paragraphs, tables and figures. `terms` explain their words."""

    title: str
    parts: list[str | Sheet | Drawing]
    terms: glossary.Entries


def write_report(study: Study, folder: Path) -> Path:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("weka_gudel.report", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
    )
    environment.filters["address"] = _address
    environment.tests["sheet"] = lambda part: isinstance(part, Sheet)
    manifest, names, said = study.manifest, names_in(study.manifest), statement_on(study)
    datasets = manifest.span.datasets
    sections = [section for section in _sections(study, said, names) if section.parts]
    lead = [] if said is None else _evidence(said)
    parts = (*lead, *(part for section in sections for part in section.parts))
    methods = dict.fromkeys(evaluation(manifest, name, manifest.span.runs) for name in datasets)
    page = environment.get_template("page.html").generate(
        subject=joined(list(map(names, datasets)))
        if len(datasets) < 4
        else counted(len(datasets), "data set"),
        method=f"{' or '.join(methods)}, seed {manifest.seed_of(1)}",
        gaps=study.gaps(),
        notices=_notices(study),
        said=said,
        lead=lead,
        sections=sections,
        files=write_figures([part for part in parts if isinstance(part, Drawing)], folder),
        key=names.key,
        manifest=manifest,
        settings=settings_of(manifest.options.within(*STORED)),
        commands=commands_of(manifest, "results"),
    )
    write_text(folder / REPORT, page)
    return folder / REPORT


def remove_report(folder: Path) -> None:
    """An earlier one would no longer be that of the study."""
    if (folder / REPORT).exists():
        remove_figures(folder)
        (folder / REPORT).unlink()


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


def _address(content: str | bytes, kind: str) -> str:
    encoded = content.encode(errors="replace") if isinstance(content, str) else content
    return f"data:{kind};base64,{base64.b64encode(encoded).decode()}"


def _evidence(said: Statement) -> list[Sheet | Drawing]:
    return [Sheet("The candidates", said.cells, said.legend), gallery.of_verdict(said)]


def _sections(study: Study, said: Statement | None, names: Names) -> Iterator[Section]:
    by_dataset = study.by_dataset()
    tables = [Sheet(title, cells) for title, cells in bvd_cells(bvd_rows(study))]
    yield Section("Bias, variance and diversity", [*tables], [])
    yield _bags(study, said, names)
    if said and len(by_dataset) > 1:
        yield Section("Across data sets", list(_across(study, said)), [])
    if said:
        yield _metrics(study, said)
    costs = (
        Sheet(f"{names(name)}: costs", cost_table(study, name))
        for name in study.manifest.span.datasets
    )
    yield Section(
        "The data",
        [sheets.data_sheet(study, names), *(sheet for sheet in costs if sheet.cells)],
        [],
    )
    every = [sheets.results_sheet(study, results, names) for results in by_dataset]
    yield Section("Every result", [_AS_ABOVE, *every] if every else [], [])


def _bags(study: Study, said: Statement | None, names: Names) -> Section:
    """The paper's table for each learner: of the verdict's bag, or else of the largest."""
    advised, views = said and said.view, list(views_of(study, study.results))
    parts: list[str | Sheet | Drawing] = []
    for learner in dict.fromkeys(view.learner for view in views):
        is_advised = bool(advised and advised.learner == learner)
        view = (
            advised
            if advised and is_advised
            else BagView.of(study, learner=learner).on(study.basis)
        )
        parts.append(sheets.bag_sheet(view))
        stacks = (other for other in views if other.key[:2] == view.key[:2])
        if trust := next(filter(None, (trust_cells(stack, names) for stack in stacks)), None):
            note = "A trust above 1 sharpens a bag's probabilities, and one below 1 softens them."
            parts.append(Sheet(f"The stack of {names.bag(view.key)}", trust, note))
        parts += gallery.of_bag(view, is_advised)
    opening = "In each row, the loss is the member loss, less good diversity, plus bad diversity."
    opening += f" {glossary.OF_BASES[study.basis]}" if study.loss.has_schemes else ""
    return Section("How the bags vote", [opening, *parts] if parts else [], _terms(study, names))


def _terms(study: Study, names: Names) -> glossary.Entries:
    votings = [result.key.voting for result in study.results if result.key.voting]
    entries = glossary.of_voting(votings, study.loss, names)
    sizes = ("10 x L", "a bag of ten members, each trained by the learner L on its own bootstrap")
    return [*glossary.of_terms(study.loss), sizes, *entries]


def _across(study: Study, said: Statement) -> Iterator[str | Sheet | Drawing]:
    yield Sheet("On each data set", overview_cells(said), overview_caption(said))
    for family in as_one_family(on_most_datasets(methods_in(study))):
        yield Sheet(
            "The ranking", ranking_table(family, said.names), ranking_note(family, said.names)
        )
        if len(family.datasets) >= FEWEST_DATASETS and len(family.methods) <= _MOST_ROWS_DRAWN:
            yield gallery.of_ranking(family, said.names)


def _metrics(study: Study, said: Statement) -> Section:
    parts: list[str | Sheet | Drawing] = [*gallery.of_probabilities(study, said)]
    for results in study.by_dataset():
        parts += [Sheet(*metrics_table(study, results, said.names))] if study.metrics else []
        advised = study.find(results[0].dataset.name, said.verdict.use.method.key)
        if advised and (study.metrics or study.manifest.options.cost_matrix):
            parts += filter(None, [sheets.confusion_sheet(advised, said.names)])
    return Section("Metrics", parts, glossary.of_metrics(study.metrics))
