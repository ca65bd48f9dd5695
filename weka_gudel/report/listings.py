"""Plain tables: of every result on a data set, and for the commands decompose and bvd."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import Any

import numpy as np

from weka_gudel.core.arrays import ratio
from weka_gudel.core.losses import LOSSES
from weka_gudel.errors import quoted
from weka_gudel.report import glossary
from weka_gudel.report.text import (
    UNDEFINED,
    Cells,
    Sheet,
    counted,
    lead_column,
    loss_column,
    number,
    term_columns,
    terms_cells,
)
from weka_gudel.results.names import Names, names_in
from weka_gudel.results.rows import BVD_COLUMNS
from weka_gudel.results.study import Result, Study
from weka_gudel.spec.keys import BAGGING, ModelKey, ResultKey, Use
from weka_gudel.spec.sweeps import names_in_braces
from weka_gudel.stats.views import RELATIVE, BagView, series_of

_IN_WORDS = {"alone": "{} of one model", BAGGING: "{} of Bagging", "own": "{} of own answer"}
_OF_SWEEP = "loss", "member_loss", "good_diversity", "bad_diversity"


def decomposition_sheets(rows: Sequence[Any]) -> Iterator[Sheet]:
    for _, group in groupby(rows, key=lambda row: (row["weighting"], row["ties"])):
        first, *_ = alike = list(group)
        columns = term_columns(LOSSES[first["loss_function"]])
        settings = (f"{key} {first[key]}" for key in ("ties", "basis") if first[key])
        title = (
            f"{first['dataset']}: {counted(first['instances'], 'row')}, "
            f"{counted(first['members'], 'member')}, {first['weighting']} weights"
        )
        terms = {name: [row[name] for row in alike] for name in first}
        cells = terms_cells([scheme or UNDEFINED for scheme in terms["scheme"]], terms, columns)
        yield Sheet(", ".join([title, *settings]), cells)


def bvd_series(rows: Sequence[Any], columns: Sequence[str]) -> list[tuple[list[str], list[Any]]]:
    """The rows of each data set and typed learner, with the columns that they run along."""
    axes, seen = columns[len(BVD_COLUMNS) :], Counter[object]()
    series: dict[tuple[str, tuple[str, ...], object], list[Any]] = {}
    for row in rows:
        # A missing value is None in a row, and NaN or NA in a DataFrame.
        used = tuple(axis for axis in axes if str(row[axis]) not in ("None", "nan", "<NA>"))
        place = tuple(str(row.get(name)) for name in ("dataset", "scheme", "ties", *axes))
        seen[place] += 1
        learner = seen[place] if set(used) - {"members"} else row["learner"]
        series.setdefault((row["dataset"], used, learner), []).append(row)
    return [(list(used), alike) for (_, used, _), alike in series.items()]


def bvd_title(rows: Sequence[Any]) -> str:
    """A swept learner has dots for the words in which its SPECs differ."""
    places = zip_longest(*(row["learner"].split() for row in rows))
    words = [alike[0] if len(set(alike)) == 1 else "..." for alike in places]
    return f"{rows[0]['dataset']}: {' '.join(words)}"


def bvd_sheets(rows: Sequence[Any], columns: Sequence[str]) -> Iterator[Sheet]:
    terms = ("loss", "bias", "variance_effect", "diversity_effect")
    for axes, alike in bvd_series(rows, columns):
        cells = [["scheme", *axes, "loss", "= bias", "+ variance effect", "- diversity effect"]]
        schemes = [row["scheme"] for row in alike]
        for row in sorted(alike, key=lambda row: schemes.index(row["scheme"])):
            place = (str(row[axis]) for axis in axes)
            cells.append(
                [row["scheme"] or UNDEFINED, *place, *(number(row[t], ".4f") for t in terms)]
            )
        yield Sheet(bvd_title(alike), cells, terms=glossary.OF_BVD)


def sweep_sheet(series: list[BagView], names: Names, in_words: bool = False) -> Sheet:
    """A row for each value: Weka's own answers, the bag's usual vote, and its best."""
    first = series[0]
    shown = term_columns(first.loss, in_words)
    loss, *columns = (column for column in shown if column.term in _OF_SWEEP)
    columns = [] if first.key.is_baseline else columns
    own = {Use.BAGGED: ["alone", BAGGING], Use.OPENED: ["own"]}.get(first.key.model.use, [])
    rivals = ["best scheme", f"its {loss.heading}"] * (len(first.schemes) > 1)
    rows = [[*dict(first.setting), *own, loss.heading, *(c.heading for c in columns), *rivals]]
    if in_words:
        rows[0] = [
            _IN_WORDS.get(name, "{}").format(name if name not in own else loss.heading)
            for name in rows[0]
        ]
    for view in series:
        terms, key = view.mean_terms(), view.key
        usual = view.schemes.index(view.usual)
        best = int(np.nan_to_num(terms["loss"], nan=np.inf).argmin())
        baselines = ResultKey(view.alone), key._replace(voting=None)
        rows.append(
            [
                *(value for _, value in view.setting),
                *(loss.shown(view.mean_loss(baseline)) for baseline in baselines[: len(own)]),
                loss.shown(terms["loss"][usual]),
                *(column.shown(terms[column.term][usual]) for column in columns),
                *[names(view.schemes[best]), loss.shown(terms["loss"][best])][: len(rivals)],
            ]
        )
    over = f", means over {len(first.datasets)} data sets" * bool(first.datasets[1:])
    title = sweep_title(first) + over + f", {RELATIVE}" * first.is_relative
    what = "RMSE" if first.loss.is_for_numbers else first.loss.noun
    note = f"'own' is the {what} of the ensemble's own answer." * bool(own)
    if BAGGING in own:
        note = f"'alone' is the {what} of one model, and 'Bagging' that of the bag's own answer."
        note += (
            " Probabilistic voting differs from that only in how ties fall."
            * first.loss.has_schemes
        )
    note = "" if in_words else note
    meanings = [entry for entry in glossary.of_sweep(first.loss) if entry[0] in rows[0]]
    return Sheet(title, rows, note, meanings)


def sweep_title(view: BagView, scheme: str | None = None) -> str:
    key = view.key
    learners = tuple(swept.template for swept in key.model.swept) or key.model.learners
    bag = Names(room=None).bag(key._replace(model=ModelKey(learners, key.model.use)))
    swept = view.study.manifest.options.swept_schemes.get(view.usual)
    rule = (scheme or (swept.template if swept else view.usual)) + " voting" * view.loss.has_schemes
    rule += f", {view.weighting} weights" * (view.weighting != "uniform")
    meanings = (
        f"{name} as {meaning}"
        for name, meaning in swept_meanings(view.study).items()
        if name in dict(view.setting)
    )
    return ", ".join([bag, *[rule] * (not key.is_baseline), *meanings])


def swept_meanings(study: Study) -> dict[str, str]:
    """What a sweep's name stands for, where it is in no SPEC."""
    options = study.manifest.options
    given = (options.label_noise, "label noise %"), (options.bag_percent, "bootstrap size %")
    return {name: meaning for value, meaning in given for name in names_in_braces(str(value))}


def results_cells(
    study: Study, results: list[Result], names: Names, figures: Callable[[Result], list[str]]
) -> Cells:
    """Baselines come last. A row of one cell is the title of those below it."""
    groups: dict[str, Cells] = {}
    for result in sorted(results, key=lambda result: result.key.is_baseline):
        name = names.scheme(result.key.voting) if result.key.voting else names.of(result.key)
        name += (
            f" ({counted(result.runs, 'run')})" if result.runs < study.manifest.span.runs else ""
        )
        groups.setdefault(names.title(result.key), []).append([name, *figures(result)])
    return [row for title, group in groups.items() for row in ([title], *group)]


def metrics_sheet(study: Study, results: list[Result], names: Names) -> Sheet:
    """Each result's loss and metrics."""

    def figures(result: Result) -> list[str]:
        loss = lead_column(study.loss).shown(float(result.terms("votes")["loss"]))
        return [
            loss,
            *(loss_column(metric).shown(result.metric(metric)) for metric in study.metrics),
        ]

    entry = results[0].dataset
    caption = f"{names(entry.name)}: every result"
    if any(metric.has_positive for metric in study.metrics):
        caption += (
            ", with means over the classes"
            if entry.positive_index is None
            else f", with {quoted(entry.classes[entry.positive_index])} as the positive class"
        )
    if any(result.tallies(metric) is None for result in results for metric in study.metrics):
        caption += ". Some blanks were not scored, which gudel score --metrics mends"
    headings = ["", lead_column(study.loss).heading, *(metric.heading for metric in study.metrics)]
    terms = [*glossary.of_loss(study.loss), *glossary.of_metrics(study.metrics)]
    return Sheet(caption, [headings, *results_cells(study, results, names, figures)], terms=terms)


def summary_sheets(study: Study) -> Iterator[Sheet]:
    """Each sweep's table, and for each data set every result's loss and metrics."""
    names = names_in(study.manifest, room=None)
    yield from (sweep_sheet(views, names) for views in series_of(study, study.results))
    yield from (metrics_sheet(study, results, names) for results in study.by_dataset())


def trust_cells(view: BagView, names: Names) -> Cells:
    """How far the bag's stack trusts each learner, as the mean over the data sets and folds."""
    if not (found := [result for row in view.results for result in row if len(result.trust)]):
        return []
    bags = map(names, view.study.manifest.bags_of(view.key.model))
    trust = np.mean([stack.trust for stack in found], axis=0)
    rows = zip(bags, trust, ratio(trust, trust.sum()), strict=True)
    return [
        ["the stack's bags", "trust", "share%"],
        *([bag, number(beta, ".2f"), number(share, ".0f", 100)] for bag, beta, share in rows),
    ]
