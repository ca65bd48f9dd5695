"""The tables for people: 80 columns, ending with the verdict."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from weka_gudel import shell
from weka_gudel.benchmark.commands import as_argument
from weka_gudel.benchmark.resampling import resampling_of
from weka_gudel.report.comparisons import key_lines
from weka_gudel.report.glossary import OF_TRUST
from weka_gudel.report.listings import metrics_sheet, sweep_sheet, sweep_title, trust_cells
from weka_gudel.report.text import (
    WIDTH,
    aligned,
    command_lines,
    counted,
    in_parts,
    lead_column,
    shortened,
    term_columns,
    terms_cells,
    wrapped,
)
from weka_gudel.report.verdict import overview, statement_on
from weka_gudel.results.names import Names, names_in
from weka_gudel.results.study import Result, Study
from weka_gudel.spec.keys import Use
from weka_gudel.spec.manifest import Manifest
from weka_gudel.stats.across import FEWEST_DATASETS
from weka_gudel.stats.views import (
    RELATIVE,
    BagView,
    learns_in,
    scheme_name,
    series_of,
    views_of,
    voting_of,
)

# The least widths of the columns after the loss, so that all tables line up.
_WIDTHS = {"-good": 6, "+bad": 6, "D_T": 5, "D_F": 5}
_METRICS_ABREAST = 4
# The losses as they are shown, by weighting and scheme.
Losses = dict[str, dict[str, str]]


def table(study: Study, folder: Path | None = None) -> str:
    """A block for each data set, learner, bag size and tie rule, and then the verdict.

    Many data sets get one block for each bag, of means, and an overview.
    """
    by_dataset, said, names = study.by_dataset(), statement_on(study), names_in(study.manifest)
    blocks: list[Iterable[str]] = []
    are_many = len(by_dataset) >= FEWEST_DATASETS
    for results in [study.results] if are_many else by_dataset:
        blocks += [
            _means_block(view, names) if are_many else _block(view, results, names)
            for view in views_of(study, results)
            if not view.key.model.swept
        ]
        blocks += [_sweep_block(series, names) for series in series_of(study, results)]
    if by_dataset[1:] and not are_many:  # The verdict speaks of these means.
        blocks += [_sweep_block(series, names) for series in series_of(study, study.results)]
    if study.metrics:
        blocks += [_metrics_block(study, results) for results in by_dataset]
    if said and len(by_dataset) > 1:
        blocks.append([*overview(said, names).lines(2), "", *_pointers(folder)])
    texts = ["\n".join(block) + "\n" for block in blocks]
    used = {
        short: name for short, name in names.key.items() if any(short in text for text in texts)
    }
    texts += ["\n".join(key_lines(used)) + "\n"] * bool(used)
    return "\n\n".join([*texts, "\n".join(said.lines()) + "\n"] if said else texts)


def _pointers(folder: Path | None) -> list[str]:
    if folder is None:
        return wrapped(
            "With -o DIR, DIR/report.html has each data set's table, and gudel compare DIR --wide "
            "gives a paper's."
        )
    command = shell.join(["gudel", "compare", as_argument(str(folder)), "--wide"])
    return [
        "The folder's report has each data set's table. This gives a paper's:",
        *command_lines(command),
    ]


def _title(view: BagView, bag: str) -> list[str]:
    study, first = view.study, view.results[0][0]
    methods = dict.fromkeys(evaluation(study.manifest, name, first.runs) for name in view.datasets)
    start = f"{first.dataset.name}: {counted(first.dataset.rows, 'row')}, {bag}"
    if view.datasets[1:]:
        start = f"Means over {counted(len(view.datasets), 'data set')}: {bag}"
    return wrapped(
        ", ".join([start, " or ".join(methods), *_settings(view), *[RELATIVE] * view.is_relative])
    )


def _sweep_block(series: list[BagView], names: Names) -> Iterator[str]:
    yield from (*_title(series[0], sweep_title(series[0])), "")
    sheet = sweep_sheet(series, names)._replace(title="")
    yield from sheet.lines(2 if max(map(len, aligned(sheet.cells))) <= WIDTH else 1)


def _means_block(view: BagView, names: Names) -> Iterator[str]:
    yield from _title(view, view.bag)
    yield from ["", *_terms_table(view, {})]
    if trust := trust_cells(view, names):
        yield from ["", *aligned(trust), *wrapped(OF_TRUST)]


def _settings(view: BagView) -> list[str]:
    return [
        f"seed {view.study.manifest.options.seed}",
        *([f"ties {view.ties}, basis {view.basis}"] if view.ties else []),
        *([] if view.loss.has_schemes else [f"{view.loss.name} loss"]),
        *(
            []
            if view.weighting == "uniform" or view.key.model.swept
            else [f"{view.weighting} weights"]
        ),
    ]


def evaluation(manifest: Manifest, dataset: str, runs: int) -> str:
    """How the models were tested, in a few words."""
    options, method = manifest.options, resampling_of(manifest, dataset)
    parts = [str(method) if runs == 1 else f"{runs} runs x {method}"]
    if options.cost_matrix:
        parts.append("with costs")
    if options.label_noise:
        parts.append(f"{str(options.label_noise).strip('{}')}% label noise")
    return ", ".join(parts + [f"filter {spec}" for spec in options.filters])


def cost_table(study: Study, dataset: str) -> list[list[str]]:
    """The cost matrix with its labels, or nothing if there is none."""
    if (costs := study.manifest.loss_on(dataset).costs) is None:
        return []
    classes = study.manifest.datasets[dataset].classes
    rows = zip(classes, costs, strict=True)
    return [
        ["cost of predicting", *classes],
        *([f"if it is {label}", *(f"{cost:g}" for cost in row)] for label, row in rows),
    ]


def _block(view: BagView, on_dataset: list[Result], names: Names) -> Iterator[str]:
    study, bag = view.study, view.results[0][0]
    beside = [result.first(bag.runs) for result in on_dataset]
    yield from _title(view, view.bag)
    yield from wrapped(_baselines(view, beside))
    if costs := cost_table(study, bag.dataset.name):
        yield from ["", *aligned(costs)]
    # One more weighting fits beside the terms; several get a table of their own.
    losses = _losses(view, beside)
    others = {name: shown for name, shown in losses.items() if name != view.weighting}
    weighable = [scheme_name(result) for result in view.results[0] if not learns_in(study, result)]
    fits_beside = [list(shown) for shown in others.values()] in ([], [weighable])
    yield from ["", *_terms_table(view, others if fits_beside else {})]
    if not fits_beside:
        yield from ["", *_weightings_table(view, losses)]
    is_largest = all(
        (r.key.members or 0) <= view.size for r in beside if r.key.model == bag.key.model
    )
    if view.curves and is_largest:
        yield from ["", *_curves_table(view)]
    if trust := trust_cells(view, names):
        yield from ["", *aligned(trust), *wrapped(OF_TRUST)]


def _metrics_block(study: Study, results: list[Result]) -> Iterator[str]:
    caption, cells, *_ = metrics_sheet(study, results, names_in(study.manifest, room=None))
    yield from wrapped(f"{caption}.")
    for head, *rows in in_parts([row for row in cells if len(row) > 1], _METRICS_ABREAST):
        room = WIDTH - sum(max(len(heading), 6) + 2 for heading in head[1:]) - 2
        lines = iter(aligned([head, *([f"  {shortened(row[0], room)}", *row[1:]] for row in rows)]))
        yield ""
        for row in cells:
            yield from [next(lines)] if len(row) > 1 else wrapped(row[0])
    for metric in (one for one in study.metrics if one.name.endswith("_bound") or one.is_own):
        yield from wrapped(f"{metric.name} is {metric.meaning}. Less is better.")


def _baselines(view: BagView, results: list[Result]) -> str:
    bag, options = view.results[0][0], view.study.manifest.options
    asked_for = map(str, options.expanded(options.baselines))
    unswept = (result for result in results if not result.key.model.swept)
    alone = {r.key.model.learner: r for r in unswept if r.key.model.use is Use.ALONE}
    named = {f"one {view.learner}" if view.key.members else view.learner: alone.get(view.learner)}
    parts = bag.key.model.parts
    for result in results:
        size = result.size and result.size * len(parts)
        if result.key.is_baseline and result.key.model in parts and size == bag.size:
            name = str(bag.key.model.ensemble if len(parts) == 1 else result.key.model)
            is_own = view.study.manifest.draws_groups(bag.dataset.name, result.key.model)
            named[name + " on whole groups" * is_own] = result
    pairs = [
        *named.items(),
        *((spec, alone.get(spec)) for spec in asked_for if spec != view.learner),
    ]
    unit = "%" if view.loss.is_rate else ""
    learners = (
        view.study.manifest.learner(result.key.model.learners[0]) for _, result in pairs if result
    )
    owner = "Weka" if all(learner.runs_in_weka for learner in learners) else "Baselines"
    shown_each = (f"{name} {_shown(result)}{unit}" for name, result in pairs if result)
    if not (shown := ", ".join(shown_each)):
        return ""
    said = f"{owner}{', by RMSE' * view.loss.is_for_numbers}: {shown}."
    one_row = 100 * bag.runs / max(bag.instances, 1)
    return f"{said} One row is {one_row:.2g} points." if view.loss.is_rate else said


def _losses(view: BagView, results: list[Result]) -> Losses:
    found: Losses = {}
    learning = {learns_in(view.study, result) for result in view.results[0]}
    for result in results:
        if result.key.voting and result.key[:2] == view.key[:2]:
            _, weighting, ties = voting_of(result)
            if ties == view.ties and learns_in(view.study, result) in learning:
                found.setdefault(weighting, {})[scheme_name(result)] = _shown(result)
    return found


def _terms_table(view: BagView, beside: Losses) -> list[str]:
    terms, columns = view.mean_terms(), term_columns(view.loss)
    columns = [
        one._replace(heading=one.heading.rjust(_WIDTHS.get(one.heading, 0))) for one in columns
    ]
    rows = terms_cells(view.schemes, terms, columns)
    if view.schemes[1:] and view.loss.has_schemes:
        leads = terms["loss"] - terms["loss"][view.schemes.index(view.control)]
        rows[0].insert(2, f"vs {view.control[:3]}.")
        for row, lead in zip(rows[1:], leads, strict=True):
            row.insert(2, "" if row[0] == view.control else columns[0].shown(lead, "+"))
    rows[0] += ["weighted" if weighting == "accuracy" else weighting for weighting in beside]
    for row in rows[1:]:
        row += [losses.get(row[0], "") for losses in beside.values()]
    return aligned(rows, gap=1 + view.loss.is_for_numbers)


def _weightings_table(view: BagView, losses: Losses) -> list[str]:
    schemes = dict.fromkeys(scheme for shown in losses.values() for scheme in shown)
    rows = [[scheme, *(shown.get(scheme, "") for shown in losses.values())] for scheme in schemes]
    return aligned([[f"{lead_column(view.loss).heading} by weighting", *losses], *rows])


def _curves_table(view: BagView) -> list[str]:
    loss = lead_column(view.loss)
    sizes = sorted({round(view.size ** (step / 7)) for step in range(8)})
    curves = {scheme: view.curve(scheme, "votes")["loss"] for scheme in view.curves}
    rows = [
        [name, *(loss.shown(curve[size - 1]) for size in sizes)] for name, curve in curves.items()
    ]
    return aligned([[f"{loss.heading} by size", *map(str, sizes)], *rows], gap=1)


def _shown(result: Result) -> str:
    return lead_column(result.loss).shown(float(result.terms("votes")["loss"]))
