"""report.html and its figures. The page is one file that asks for nothing outside itself."""

import base64
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from weka_gudel.analysis.across import FEWEST_DATASETS
from weka_gudel.analysis.comparing import comparisons_of
from weka_gudel.analysis.methods import methods_in, title_of
from weka_gudel.analysis.views import BagView, views_of
from weka_gudel.experiment.command import commands_of
from weka_gudel.report.comparisons import across_note, across_table, within_note, within_table
from weka_gudel.report.conclusion import conclusion, trust_in
from weka_gudel.report.listings import bvd_cells
from weka_gudel.report.metrics import label_of, metrics_table
from weka_gudel.report.terminal import cost_table, evaluation
from weka_gudel.report.text import counted, harmless, joined, loss_column, term_columns
from weka_gudel.store.atomic import write_bytes, write_text
from weka_gudel.store.names import FIGURES, REPORT, safe_name
from weka_gudel.store.study import Study
from weka_gudel.store.trials import bvd_rows


class Picture(NamedTuple):
    source: str
    caption: str
    file: str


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
    _remove_figures(folder)
    manifest, views = study.manifest, list(views_of(study, study.results))
    names = manifest.span.datasets
    methods = dict.fromkeys(evaluation(manifest, name, manifest.span.runs) for name in names)
    page = environment.get_template("page.html").generate(
        subject=joined(names) if len(names) < 4 else counted(len(names), "data set"),
        method=f"{' or '.join(methods)}, seed {manifest.seed_of(1)}",
        metrics=[metrics_table(study, own) for own in study.by_dataset()] if study.metrics else [],
        gaps=study.gaps(),
        bvd=list(bvd_cells(bvd_rows(study))),
        conclusions=[
            (title_of(view.key), f"{_conclusion(view)} {trust_in(view)}".strip()) for view in views
        ],
        comparisons=list(_comparisons(study)) if len(names) > 1 else [],
        galleries=list(_galleries(study, views, folder)),
        columns=term_columns(study.loss),
        datasets=list(_tables(study)),
        costs={name: cost_table(study, name) for name in names},
        basis=study.basis,
        manifest=manifest,
        commands=commands_of(manifest, "results", {}),
    )
    write_text(folder / REPORT, page)
    return folder / REPORT


def remove_report(study: Study, folder: Path) -> None:
    """An earlier one would no longer be that of the study."""
    if (folder / REPORT).exists():
        _remove_figures(folder)
        (folder / REPORT).unlink()


def _remove_figures(folder: Path) -> None:
    """A figure of folds that are no longer there must not find its way into a paper."""
    from weka_gudel.report.figures.catalogue import CHARTS

    for name, ending in product(CHARTS, ("svg", "pdf")):
        for stale in (folder / FIGURES).glob(f"[0-9]*-{name}.{ending}"):
            stale.unlink()


def _conclusion(view: BagView) -> str:
    errors = view.terms("votes")["loss"].mean(axis=0).round(9).tolist()
    best = [
        scheme for scheme, error in zip(view.schemes, errors, strict=True) if error == min(errors)
    ]
    noun, sign = ("error", "%") if view.loss.is_rate else ("loss", "")
    least = f"{loss_column(view.loss).shown(min(errors))}{sign} ({joined(best)})"
    if len(view.datasets) == 1:
        return f"The least {noun} is {least}. {conclusion(view)}"
    return f"Over {len(view.datasets)} data sets, the least mean {noun} is {least}. " + (
        across_note(view.comparison) if len(view.schemes) > 1 else ""
    )


def _comparisons(study: Study) -> Iterator[dict[str, Any]]:
    for comparison in comparisons_of(methods_in(study)):
        has_tests = len(comparison.datasets) >= FEWEST_DATASETS
        yield {
            "title": comparison.title,
            "across": across_table(comparison, comparison.names),
            "across_note": across_note(comparison),
            "within": within_table(comparison, comparison.names),
            "within_note": within_note(comparison),
            "is_short": not has_tests,
        }


def _galleries(
    study: Study, views: list[BagView], folder: Path
) -> Iterator[tuple[str, list[Picture]]]:
    """Each learner's figures, for its largest bag and the first weighting and tie rule."""
    from weka_gudel.report.figures.catalogue import CHARTS, rendered

    learners = [model.learner for model in study.manifest.models if model.ensemble]
    for learner in dict.fromkeys(view.learner for view in views):
        view, pictures = BagView.of(study, learner=learner), []
        for name, chart in CHARTS.items():
            if chart.fits(view):
                stem = f"{FIGURES}/{safe_name(learners.index(learner), learner)}-{name}"
                files = rendered(chart, view)
                for ending, content in files.items():
                    write_bytes(folder / f"{stem}.{ending}", content)
                source = "data:image/svg+xml;base64," + base64.b64encode(files["svg"]).decode()
                pictures.append(Picture(source, chart.caption, stem))
        yield learner, pictures


def _tables(study: Study) -> Iterator[tuple[str, dict[str, list[tuple[str, list[str]]]]]]:
    """Each data set's results as text, under their comparisons' titles, baselines last."""
    columns = term_columns(study.loss)
    for results in study.by_dataset():
        groups: dict[str, list[tuple[str, list[str]]]] = {}
        for result in sorted(results, key=lambda result: result.key.is_baseline):
            key, terms = result.key, result.terms(study.basis)
            shown = columns[:1] if key.is_baseline else columns
            cells = [column.shown(float(terms[column.term])) for column in shown]
            groups.setdefault(title_of(key), []).append((label_of(result, study), cells))
        yield results[0].dataset.name, groups
