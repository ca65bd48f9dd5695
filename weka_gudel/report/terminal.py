"""The table for people: 80 columns, ending with what a reader may conclude."""

from collections.abc import Iterator
from typing import Any

from weka_gudel.analysis.panel import Panel, panels_of
from weka_gudel.report.conclusion import conclusion
from weka_gudel.report.text import aligned, counted, number, wrapped
from weka_gudel.store.records import BASELINE
from weka_gudel.store.study import Series, Study

# Heading (padded, so that all tables line up), term, format and scale.
_TERM_COLUMNS = (
    ("ties%", "tie_rate", ".1f", 100),
    (" members", "member_loss", ".2f", 100),
    (" -good", "good_diversity", ".2f", 100),
    ("  +bad", "bad_diversity", ".2f", 100),
    ("  D_T", "diversity_when_right", ".2f", 1),
    ("  D_F", "diversity_when_wrong", ".2f", 1),
)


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
    if settings.get("label_noise"):
        parts.append(f"{settings['label_noise']}% label noise")
    return ", ".join(parts + [f"filter {spec}" for spec in settings.get("filters", ())])


def _block(study: Study, panel: Panel, alone: dict[str, Series]) -> Iterator[str]:
    settings, bag = study.manifest.settings, panel.series[0]
    others = [panel.weighted(weighting) for weighting in settings["weightings"][1:]]
    yield from wrapped(
        f"{bag.dataset.name}: {counted(bag.dataset.rows, 'row')}, {panel.members} x "
        f"{panel.learner}, {evaluation(settings)}, seed {settings['seed']}, ties {panel.ties}, "
        f"basis {study.basis}" + f", {panel.weighting} weights" * (panel.weighting != "uniform")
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


def _baselines(study: Study, bag: Series, alone: dict[str, Series], size: int) -> str:
    def error(series: Series, index: int = 0) -> str:
        return number(series.pooled("votes")["loss"][index], ".2f", 100) + "%"

    learner = bag.model.learner
    stock = [(key.scheme, key.members) for key in bag.results].index((BASELINE, size))
    parts = [f"one {learner} {error(alone[learner])}"] if learner in alone else []
    parts.append(f"{bag.model.ensemble} {error(bag, stock)}")
    parts += [
        f"{spec} {error(alone[spec])}"
        for spec in study.manifest.settings["baselines"]
        if spec in alone and spec != learner
    ]
    one_row = 100 * study.manifest.runs / max(bag.instances, 1)
    return f"Weka: {', '.join(parts)}. One row is {one_row:.2g} points."


def _terms_table(panel: Panel, basis: str, beside: list[Panel]) -> list[str]:
    terms = {name: values[0] for name, values in panel.terms(basis).items()}
    leads = terms["loss"] - terms["loss"][list(panel.schemes).index(panel.control)]
    headings = [heading for heading, *_ in _TERM_COLUMNS]
    extra = ["weighted" if other.weighting == "accuracy" else other.weighting for other in beside]
    rows = [["scheme", "error%", f"vs {panel.control[:3]}.", *headings, *extra]]
    for index, scheme in enumerate(panel.schemes):
        rows.append(
            [
                scheme,
                _errors(panel)[index],
                "" if scheme == panel.control else number(leads[index], "+.2f", 100),
                *(number(terms[term][index], form, by) for _, term, form, by in _TERM_COLUMNS),
                *(_errors(other)[index] for other in beside),
            ]
        )
    return aligned(rows, gap=1)


def _weightings_table(panels: list[Panel]) -> list[str]:
    rows = zip(panels[0].schemes, *map(_errors, panels), strict=True)
    return aligned([["error% by weighting", *(panel.weighting for panel in panels)], *rows])


def _curves_table(panel: Panel) -> list[str]:
    sizes = sorted({round(panel.members ** (step / 7)) for step in range(8)})
    rows = [
        [scheme, *(number(terms["loss"][size - 1], ".2f", 100) for size in sizes)]
        for scheme, terms in panel.curves("votes").items()
    ]
    return aligned([["error% by size", *map(str, sizes)], *rows])


def _errors(panel: Panel) -> list[str]:
    return [number(loss, ".2f", 100) for loss in panel.terms("votes")["loss"][0]]
