"""The table for people: 80 columns, ending with what a reader may conclude."""

from collections.abc import Iterator
from typing import Any

from weka_gudel.analysis.panel import Panel, panels_of
from weka_gudel.core.losses import ZERO_ONE
from weka_gudel.data.costs import in_brackets
from weka_gudel.report.conclusion import conclusion
from weka_gudel.report.text import aligned, counted, loss_column, term_columns, wrapped
from weka_gudel.store.records import BASELINE
from weka_gudel.store.study import Series, Study

# The least widths of the columns after the loss, so that all tables line up.
_WIDTHS = (5, 8, 6, 6, 5, 5)


def table(study: Study) -> str:
    """A block for each data set, learner, bag size and tie rule."""
    blocks = []
    for dataset in study.manifest.datasets:
        alone = {
            series.model.learner: series
            for series in study.series()
            if series.dataset == dataset and not series.model.ensemble
        }
        for panel in panels_of(study, dataset=dataset.name):
            blocks.append("\n".join(_block(study, panel, alone)))
    return "\n\n\n".join(blocks) + "\n" * bool(blocks)


def evaluation(settings: dict[str, Any]) -> str:
    """How the models were tested, in a few words."""
    if settings["folds"]:
        method = f"{settings['folds']} folds"
    elif settings["split_percentage"]:
        method = f"{settings['split_percentage']:g}% split"
    else:
        method = "test file"
    parts = [method if settings["runs"] == 1 else f"{settings['runs']} runs x {method}"]
    if settings.get("cost_matrix"):
        parts.append(f"costs {in_brackets(settings['cost_matrix'])}")
    if settings.get("label_noise"):
        parts.append(f"{settings['label_noise']}% label noise")
    return ", ".join(parts + [f"filter {spec}" for spec in settings.get("filters", ())])


def _block(study: Study, panel: Panel, alone: dict[str, Series]) -> Iterator[str]:
    settings, bag = study.manifest.settings, panel.series[0]
    others = [panel.weighted(weighting) for weighting in settings["weightings"][1:]]
    voting = (
        f"ties {panel.ties}, basis {study.basis}" if panel.ties else f"{study.loss_function} loss"
    )
    yield from wrapped(
        f"{bag.dataset.name}: {counted(bag.dataset.rows, 'row')}, {panel.bag}, "
        f"{evaluation(settings)}, seed {settings['seed']}, {voting}"
        + f", {panel.weighting} weights"
        * (panel.weighting != "uniform")
    )
    yield from wrapped(_baselines(study, bag, alone, panel.members))
    # One more weighting fits beside the terms; several get a table of their own.
    yield from ["", *_terms_table(panel, study.basis, others if len(others) == 1 else [])]
    if len(others) > 1:
        yield from ["", *_weightings_table([panel, *others])]
    if settings.get("curves") and panel.members == max(settings["members"]):
        yield from ["", *_curves_table(panel)]
    if said := conclusion(panel, study.manifest.runs):
        yield from ["", *wrapped(said)]


def _baselines(study: Study, bag: Series, alone: dict[str, Series], size: int | None) -> str:
    is_rate, learner = study.loss_function == ZERO_ONE, bag.model.learner

    def loss(series: Series, index: int = 0) -> str:
        shown = loss_column(study.loss_function).shown(series.pooled("votes")["loss"][index])
        return shown + "%" * is_rate

    parts = [f"{'one ' * bool(size)}{learner} {loss(alone[learner])}"] if learner in alone else []
    if size:
        stock = [(key.scheme, key.members) for key in bag.results].index((BASELINE, size))
        parts.append(f"{bag.model.ensemble} {loss(bag, stock)}")
    asked_for = (spec for spec in study.manifest.settings["baselines"] if spec != learner)
    parts += [f"{spec} {loss(alone[spec])}" for spec in asked_for if spec in alone]
    one_row = 100 * study.manifest.runs / max(bag.instances, 1)
    return f"Weka: {', '.join(parts)}." + f" One row is {one_row:.2g} points." * is_rate


def _terms_table(panel: Panel, basis: str, beside: list[Panel]) -> list[str]:
    terms = {name: values[0] for name, values in panel.terms(basis).items()}
    leads = terms["loss"] - terms["loss"][list(panel.schemes).index(panel.control)]
    loss, *columns = term_columns(panel.loss_function)
    headings = [c.heading.rjust(width) for c, width in zip(columns, _WIDTHS, strict=False)]
    extra = ["weighted" if other.weighting == "accuracy" else other.weighting for other in beside]
    rows = [["scheme", loss.heading, f"vs {panel.control[:3]}.", *headings, *extra]]
    for index, scheme in enumerate(panel.schemes):
        rows.append(
            [
                scheme,
                _losses(panel)[index],
                "" if scheme == panel.control else loss.shown(leads[index], "+"),
                *(column.shown(terms[column.term][index]) for column in columns),
                *(_losses(other)[index] for other in beside),
            ]
        )
    if not panel.ties:  # A combiner has no rival and no ties.
        rows = [row[:2] + row[4:] for row in rows]
    return aligned(rows, gap=1)


def _weightings_table(panels: list[Panel]) -> list[str]:
    heading = f"{loss_column(panels[0].loss_function).heading} by weighting"
    rows = zip(panels[0].schemes, *map(_losses, panels), strict=True)
    return aligned([[heading, *(panel.weighting for panel in panels)], *rows])


def _curves_table(panel: Panel) -> list[str]:
    loss = loss_column(panel.loss_function)
    sizes = sorted({round(panel.size ** (step / 7)) for step in range(8)})
    rows = [
        [scheme, *(loss.shown(terms["loss"][size - 1]) for size in sizes)]
        for scheme, terms in panel.curves("votes").items()
    ]
    return aligned([[f"{loss.heading} by size", *map(str, sizes)], *rows], gap=1)


def _losses(panel: Panel) -> list[str]:
    return list(map(loss_column(panel.loss_function).shown, panel.terms("votes")["loss"][0]))
