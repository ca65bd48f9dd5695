"""The table for people: 80 columns, ending with what a reader may conclude."""

from collections.abc import Iterator
from itertools import groupby, product
from typing import Any

from weka_gudel.report.conclusion import conclusion, control_among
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
    settings = study.manifest.settings
    blocks = []
    for _, group in groupby(study.series(), key=lambda series: series.dataset.name):
        models = list(group)
        alone = {series.model.learner: series for series in models if not series.model.ensemble}
        bags = [series for series in models if series.model.ensemble]
        for bag, size, ties in product(bags, sorted(settings["members"]), settings["ties"]):
            blocks.append("\n".join(_block(study, bag, alone, size, ties)))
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


def _block(
    study: Study, bag: Series, alone: dict[str, Series], size: int, ties: str
) -> Iterator[str]:
    settings, runs = study.manifest.settings, study.manifest.runs
    by_weighting = {
        weighting: {
            key.scheme: index
            for index, key in enumerate(bag.results)
            if (key.members, key.ties, key.weighting) == (size, ties, weighting)
        }
        for weighting in settings["weightings"]
    }
    main, *others = by_weighting
    yield from wrapped(
        f"{bag.dataset.name}: {counted(bag.dataset.rows, 'row')}, {size} x {bag.model.learner}, "
        f"{evaluation(settings)}, seed {settings['seed']}, ties {ties}, basis {study.basis}"
        + ("" if main == "uniform" else f", {main} weights")
    )
    yield from wrapped(_baselines(study, bag, alone, size))
    yield ""
    # One more weighting fits beside the terms; several get a table of their own.
    beside = {name: by_weighting[name] for name in others if len(others) == 1}
    yield from _terms_table(bag, study.basis, by_weighting[main], beside)
    if len(others) > 1:
        yield ""
        yield from _weightings_table(bag, by_weighting)
    if settings.get("curves") and size == max(settings["members"]):
        yield ""
        yield from _curves_table(bag, size, main, ties)
    can_repeat = bag.dataset.test_source is None
    if said := conclusion(bag, by_weighting[main], runs, can_repeat):
        yield ""
        yield from wrapped(said)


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


def _terms_table(
    bag: Series, basis: str, schemes: dict[str, int], beside: dict[str, dict[str, int]]
) -> list[str]:
    terms, control = bag.pooled(basis), control_among(schemes)
    loss = terms["loss"]
    headings = [heading for heading, *_ in _TERM_COLUMNS]
    extra = ["weighted" if name == "accuracy" else name for name in beside]
    rows = [["scheme", "error%", f"vs {control[:3]}.", *headings, *extra]]
    for scheme, index in schemes.items():
        lead = number(loss[index] - loss[schemes[control]], "+.2f", 100)
        rows.append(
            [
                scheme,
                number(loss[index], ".2f", 100),
                "" if scheme == control else lead,
                *(number(terms[term][index], form, by) for _, term, form, by in _TERM_COLUMNS),
                *(number(loss[other[scheme]], ".2f", 100) for other in beside.values()),
            ]
        )
    return aligned(rows, gap=1)


def _weightings_table(bag: Series, by_weighting: dict[str, dict[str, int]]) -> list[str]:
    loss = bag.pooled("votes")["loss"]
    rows = [
        [scheme, *(number(loss[schemes[scheme]], ".2f", 100) for schemes in by_weighting.values())]
        for scheme in next(iter(by_weighting.values()))
    ]
    return aligned([["error% by weighting", *by_weighting], *rows])


def _curves_table(bag: Series, largest: int, weighting: str, ties: str) -> list[str]:
    sizes = sorted({round(largest ** (step / 7)) for step in range(8)})
    rows = [
        [key.scheme, *(number(terms["loss"][size - 1], ".2f", 100) for size in sizes)]
        for key, terms in bag.curves("votes")
        if (key.weighting, key.ties) == (weighting, ties)
    ]
    return aligned([["error% by size", *map(str, sizes)], *rows])
