"""The verdict as the terminal, the page and Python all give it: words, a table and a command."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import floor, isnan
from typing import NamedTuple

from weka_gudel.benchmark.commands import NoCommandError, command_for_new_subjects, command_to_fit
from weka_gudel.benchmark.resampling import resampling_of
from weka_gudel.core.losses import COST
from weka_gudel.core.metrics import PerClass
from weka_gudel.data.identifiers import LOOKS_LIKE_ONE
from weka_gudel.errors import listed, quoted
from weka_gudel.report.listings import sweep_title
from weka_gudel.report.reasons import how_to_vote, trade_of, why
from weka_gudel.report.text import (
    WIDTH,
    Cells,
    Sheet,
    command_lines,
    counted,
    folded,
    lead_column,
    wrapped,
)
from weka_gudel.report.units import Units
from weka_gudel.results.names import Names
from weka_gudel.results.study import Study
from weka_gudel.spec.keys import setting_of
from weka_gudel.spec.sweeps import within
from weka_gudel.stats.comparison import Comparison, Method, methods_in, names_of
from weka_gudel.stats.contrasts import Contrast, are_many, is_fair
from weka_gudel.stats.verdict import Ranking, ranking_of
from weka_gudel.stats.views import BagView, series_of
from weka_gudel.stats.within import SIGNIFICANCE, T_TEST

# The rarest class's rows, as a share of the commonest's.
_IMBALANCED = 1 / 3
_MOST_CANDIDATES, _MOST_TRADES, _ENOUGH_RUNS, _INDENT = 12, 3, 10, 14


class Point(NamedTuple):
    """A few sentences under a label, or a command under one."""

    label: str
    text: str
    is_command: bool = False


@dataclass(frozen=True, eq=False)
class Statement:
    """A verdict for a reader: the `opening`, the table with its `note`, and the `closing`."""

    ranking: Ranking
    names: Names
    units: Units
    opening: list[Point]
    cells: Cells
    note: str
    closing: list[Point]

    @property
    def command(self) -> str | None:
        return next((point.text for point in self.closing if point.is_command), None)

    @property
    def shown(self) -> list[Contrast]:
        """The candidates in the table."""
        return _shown(self.ranking)

    @property
    def advice(self) -> str:
        use = self.ranking.use
        return f"The best is {use.title(self.names)} ({self.units.value(use)})."

    @property
    def text(self) -> str:
        opening, closing = (
            [point.text for point in points if not point.is_command]
            for points in (self.opening, self.closing)
        )
        return " ".join([*opening, self.advice, *closing])

    def lines(self) -> Iterator[str]:
        """The verdict as lines for a terminal."""
        yield from _point_lines(self.opening)
        table = [row[:-1] for row in self.cells]
        outcomes = max(len(row[-1]) for row in self.cells)
        padded = [
            [*row, last[-1].ljust(outcomes)] for row, last in zip(table, self.cells, strict=True)
        ]
        yield from [""] * bool(self.opening)
        yield from (*folded(padded, 2), *wrapped(self.note))
        yield from [""] * bool(self.closing)
        yield from _point_lines(self.closing)


def statement_on(study: Study | None, methods: list[Method] | None = None) -> Statement | None:
    """The verdict on the methods, or on the study. None if there is nothing to choose between.

    An Experimenter's file has only `methods`, and so gets no reasons and no command.
    """
    methods = methods or (methods_in(study) if study else [])
    # Less noise is an easier task, and not a better setting. So only one level is ranked.
    if noise := study and _first_noise(study):
        methods = [one for one in methods if noise in one.key.model.setting]
    if (ranking := ranking_of(methods, study)) is None:
        return None
    names = names_of(methods, study)
    units = Units(ranking)
    opening = {
        "First of all": _on_constant(ranking, names),
        "Covers": _on_coverage(ranking, study),
        "How to vote": how_to_vote(ranking, names, units),
        "Why": why(ranking, study, names, units) if study else [],
    }
    closing = {
        "Best value": _on_sweep(ranking, study, names),
        "Gain": _on_gain(ranking, names, units),
        "Take care": _on_doubts(ranking),
    }
    later = []
    if study:
        closing["Rare class"] = _on_rare_class(ranking, study, names)
        later = [*_training(ranking, study), *_points({"Try next": _next_steps(ranking, study)})]
    first = _on_subjects(ranking, study) if study else []
    trades = _on_trades(study) if study and not ranking.use.metric else []
    cells, note = _cells(ranking, names, units), _note(ranking, units)
    points = first + _points(opening)
    return Statement(ranking, names, units, points, cells, note, trades + _points(closing) + later)


def _first_noise(study: Study) -> tuple[str, str] | None:
    """The first name and value of a sweep of the label noise."""
    options = study.manifest.options
    return next(iter(within(options.sweep, [str(options.label_noise)])), None)


def overview(said: Statement, names: Names) -> Sheet:
    """The best two candidates on each data set."""
    pair, family = (
        [contrast.method for contrast in said.ranking.candidates[:2]],
        said.ranking.family,
    )
    shown, places = lead_column(family.measure), [family.methods.index(one) for one in pair]
    rows = [
        [names(dataset), *map(shown.shown, losses[places])]
        for dataset, losses in zip(family.datasets, family.losses, strict=True)
    ]
    first = "first two candidates" if pair[1:] else "candidate"
    title = f"The verdict's {first}: {shown.heading} on each data set"
    return Sheet(title, [["data set", *(one.title(names) for one in pair)], *rows])


def _points(sentences: dict[str, list[str]]) -> list[Point]:
    return [Point(label, " ".join(said)) for label, said in sentences.items() if said]


def _point_lines(points: list[Point]) -> Iterator[str]:
    for label, text, is_command in points:
        if is_command:
            yield from command_lines(text, label.ljust(_INDENT))
        else:
            for number, line in enumerate(wrapped(text, WIDTH - _INDENT)):
                yield ("" if number else label).ljust(_INDENT) + line


def _shown(ranking: Ranking) -> list[Contrast]:
    first = ranking.candidates[: _MOST_CANDIDATES - 1]
    if len(ranking.candidates) <= _MOST_CANDIDATES:
        return ranking.candidates
    return list(dict.fromkeys([*first, ranking.constant or ranking.candidates[-1]]))


def _cells(ranking: Ranking, names: Names, units: Units) -> Cells:
    best, *others = _shown(ranking)
    rows = [
        [
            "What to use",
            units.heading,
            "typical gap" if are_many(ranking.family) else "behind the best",
            "finding",
        ],
        [best.method.title(names), units.figure(best.method), "", "the best"],
    ]
    for one in others:
        rows.append(
            [one.method.title(names), units.figure(one.method), units.behind(one), one.outcome]
        )
    return rows


def _note(ranking: Ranking, units: Units) -> str:
    said = [units.meaning]
    if any(one.p is not None for one in ranking.candidates):
        typical = "A gap is that to the best on a typical data set, and not that of the means."
        said += [typical] * are_many(ranking.family)
        level, *_ = (_percent(one.level) for one in ranking.candidates if one.p is not None)
        others = {_percent(one.level) for one in ranking.schemes if one.is_real} - {level}
        level += "".join(f" ({other} for a scheme)" for other in others)
        said.append(
            f"Brackets give the range that holds the true gap, at a level of {level}. Findings "
            f"are by a one-sided test ({_test_of(ranking.family)}), at {SIGNIFICANCE} over all the "
            "comparisons."
        )
    if hidden := len(ranking.candidates) - len(_shown(ranking)):
        said.append(f"{counted(hidden, 'further candidate')} did no better.")
    return " ".join(filter(None, said))


def _test_of(family: Comparison) -> str:
    if are_many(family):
        return "Wilcoxon's test"
    if family.datasets[1:]:
        return f"{T_TEST} on just these data sets"
    return " or ".join(family.test_names) or "t-test"


def _percent(level: float) -> str:
    return f"{floor(round(1000 * level, 6)) / 10:g}%"


def _on_constant(ranking: Ranking, names: Names) -> list[str]:
    constant = ranking.constant
    if constant is None or constant.is_real:
        return []
    said = f"Nothing here is shown to beat {constant.method.title(names)}".replace(
        "always", "always predicting", 1
    )
    if constant.p is None and constant.method is not ranking.use:
        return [f"{said}, since no test fits these results."]
    cause = "The columns may say little about the target, or the rows or folds may be too few."
    return [f"{said}. {cause}"]


def _on_subjects(ranking: Ranking, study: Study) -> list[Point]:
    """Shuffled folds test a subject on what was learned from its other rows."""
    manifest = study.manifest
    entries = (manifest.datasets[name] for name in ranking.datasets)
    entries = (e for e in entries if e.subjects and resampling_of(manifest, e.name).is_shuffled)
    if manifest.span.is_bvd or (entry := next(entries, None)) is None:
        return []
    said = (
        f"The errors on {entry.name} are for known subjects: rows with one value of "
        f"{quoted(entry.subjects)} are both trained and tested on. For new subjects, make that "
        f"column the group{':' if entry.can_be_typed else '.'}"
    )
    command = [Point("", command_for_new_subjects(manifest, entry), True)] * entry.can_be_typed
    return [Point("Subjects", said), *command]


def _on_coverage(ranking: Ranking, study: Study | None) -> list[str]:
    held = dict.fromkeys(name for method in ranking.methods for name in method.by_dataset)
    asked, said = study.manifest.span.datasets if study else held, []
    if noise := study and _first_noise(study):
        said.append(f"This verdict is for {noise[1]}% label noise. The sweep's table has the rest.")
    if others := [name for name in asked if name not in ranking.datasets]:
        said.append(
            f"This verdict covers {listed(ranking.datasets)}. It leaves out {listed(others)}, for "
            "lack of the same results or as a copy of other data."
        )
    if lacking := [one for one in ranking.methods if one not in ranking.family.methods]:
        learners = listed(dict.fromkeys(one.key.model.learner for one in lacking))
        said.append(f"Results of {learners} that are not on all of its data sets are left out.")
    return said


def _on_trades(study: Study) -> list[Point]:
    """One for each swept learner's largest bag, under its first rules."""
    largest: dict[object, list[BagView]] = {}
    for series in sorted(series_of(study, study.results), key=lambda s: -(s[0].key.members or 0)):
        if series[1:] and series[0].key.voting:
            largest.setdefault(series[0].templates, series)
    shown = [*largest.values()][:_MOST_TRADES]
    texts = (f"For {sweep_title(one[0])}: " * bool(shown[1:]) + trade_of(one) for one in shown)
    return [Point("" if place else "The trade", text) for place, text in enumerate(texts)]


def _on_sweep(ranking: Ranking, study: Study | None, names: Names) -> list[str]:
    if study and _first_noise(study):
        return []
    bests: dict[str, str] = {}
    for method in (*ranking.standings, *ranking.family.ranked(ranking.family.methods)):
        if method.swept:
            what = " + ".join(one.template for one in method.key.model.swept)
            if method.swept != method.key.model.swept:
                what = f"{method.swept[-1].template} with {what or names.bag(method.key)}"
            bests.setdefault(what, " ".join(map("=".join, setting_of(method.swept))))
    if not bests:
        return []
    what = "error" if ranking.family.measure.is_rate else "score"
    is_open = not any(one.is_real and one.method.swept for one in ranking.candidates)
    return [
        *(f"For {template}, the best value is {values}." for template, values in bests.items()),
        *["No other value is shown to be worse."] * is_open,
        f"The {what} at a best value is optimistic, since the value was chosen on the same folds.",
    ]


def _on_gain(ranking: Ranking, names: Names, units: Units) -> list[str]:
    if len(ranking.datasets) < 2 or len(ranking.candidates) < 2:
        return []
    second, family = ranking.candidates[1], ranking.family
    wins = (family.sign * family.differences(second.method, ranking.use) > 0).sum()
    return [
        f"The best beats {second.method.title(names)} on {wins} of {len(ranking.datasets)} data "
        f"sets, and leads by {units.gap(second)}."
    ]


def _on_doubts(ranking: Ranking) -> list[str]:
    said, pairs = [], (*ranking.candidates, *ranking.schemes)
    if any(not is_fair(one.method, one.control) for one in pairs):
        said.append(
            "Votes and Weka's models cannot be compared: Weka gives some rows no class, as when a "
            "filter removes them. Those count as its errors, while a vote guesses."
        )
    elif any(one.p is None for one in ranking.candidates[1:]):
        said.append("A test needs several folds, or six data sets that differ if there are many.")
    if ranking.use.loss.name == COST.name:
        said.append("Single models and Weka's Bagging ignore the costs. The votes use them.")
    return said


def _on_rare_class(ranking: Ranking, study: Study, names: Names) -> list[str]:
    """A low error may hide that the rare class is missed."""
    result = ranking.use.results[ranking.datasets[0]]
    entry = result.dataset
    if ranking.datasets[1:] or not entry.classes:
        return []
    recall = PerClass.of(result.confusions.sum(axis=0)).recall[entry.rarest]
    if entry.counts[entry.rarest] > _IMBALANCED * max(entry.counts) or isnan(recall):
        return []
    tested = sum((one.test.labels == entry.rarest).sum() for one in result.first(1).records)
    said = [
        f"The best finds {recall:.0%} of the {counted(tested, 'tested row')} of "
        f"{quoted(entry.classes[entry.rarest])} (its recall)."
    ]
    if study.loss.name != COST.name:
        remedy = "To find more, make misses cost more with --cost-matrix"
        has_two = len(entry.classes) == 2
        said.append(
            f"{remedy}, or fit a bag with --recall 0.8."
            if has_two
            else f"{remedy}. (--recall is for two classes.)"
        )
    return said


def _training(ranking: Ranking, study: Study) -> list[Point]:
    use, entries = ranking.use, [study.manifest.datasets[name] for name in ranking.datasets]
    try:
        command = command_to_fit(study.manifest, use.key, ranking.datasets, use.is_constant)
    except NoCommandError as error:
        return [Point("Train it", f"gudel fit cannot train it, since {error}.")]
    points = [Point("Train it", command, True)]
    if entries[1:] or entries[0].source == entries[0].name:
        points.append(Point("", "Put your file in the place of DATA."))
    elif ids := [notice for notice in entries[0].notices if _is_of_open_id(notice, use)]:
        points.append(Point("", f"But first see to this warning, and run again. {ids[0]}"))
    if any(entry.fold_column for entry in entries):
        caveat = "The estimate that gudel fit prints ignores your folds, so report the one above."
        points.append(Point("", caveat))
    return points


def _is_of_open_id(notice: str, use: Method) -> bool:
    """Whether a notice says that the advised model has learned from an identifier."""
    is_left_out = "left out" in notice or use.key.model.is_default_pool
    return LOOKS_LIKE_ONE in notice and not is_left_out


def _next_steps(ranking: Ranking, study: Study) -> list[str]:
    options, steps = study.manifest.options, []
    entry = study.manifest.datasets[ranking.datasets[0]]
    if study.loss.allows_learning and not (options.pool or study.manifest.span.is_bvd):
        steps.append("--pool adds a stack of unlike learners, which most often does better.")
    is_open = any(one.p is not None and not one.is_real for one in ranking.candidates)
    can_repeat = not (
        entry.test_source or entry.fold_column or entry.time or study.manifest.span.is_bvd
    )
    if is_open and can_repeat and not are_many(ranking.family) and options.runs < _ENOUGH_RUNS:
        steps.append(f"--runs {_ENOUGH_RUNS} narrows the ranges a little.")
    return steps
