"""Which figures the page shows. `wg.plot` has the others."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.core.metrics import RELIABILITY
from weka_gudel.files import safe_name
from weka_gudel.report.figures import predictions, rankings, reliability, sweeps
from weka_gudel.report.figures.catalogue import CHARTS
from weka_gudel.report.figures.files import Drawing
from weka_gudel.report.verdict import Statement
from weka_gudel.results.names import Names
from weka_gudel.results.study import Result
from weka_gudel.stats.comparison import Comparison
from weka_gudel.stats.views import BagView
from weka_gudel.store.arff import Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# These say little of a single data set.
_OF_MANY = ("fixes_and_breaks", "against_control", "diversity_plane")
_OF_FITS = ("kappa_error", "margins")
_WITHOUT_FITS = (
    "The figures of the members' pairs and of the margins need the fits, which were not kept. The "
    "command at the foot of this page keeps them if you add --keep-members."
)
_MOST_CURVES = 3
_COLUMN_INCHES, _COLUMN_POINTS = 3.3, 8


def of_verdict(said: Statement, names: Names) -> Drawing:
    return Drawing(
        "candidates",
        "How far each candidate is behind the best, with the range that the table gives.",
        rankings.size(len(said.shown)),
        partial(rankings.candidates, said, names),
    )


def of_ranking(comparison: Comparison, names: Names, with_groups: bool = True) -> Drawing:
    labels = [method.title(names) for method in comparison.methods]
    return Drawing(
        "ranking",
        "Every result by its mean rank over the data sets.",
        rankings.size(len(labels)),
        partial(rankings.ranking, comparison, labels, with_groups=with_groups),
    )


def in_one_column(drawing: Drawing) -> Drawing:
    """At the width of a column of a paper, with smaller type."""

    def draw(ax: "Axes") -> None:
        from matplotlib.text import Text

        drawing.draw(ax)
        ax.tick_params(labelsize=_COLUMN_POINTS)
        for text in ax.findobj(Text):
            text.set_fontsize(_COLUMN_POINTS)

    width, height = drawing.size
    return drawing._replace(size=(_COLUMN_INCHES, height * _COLUMN_INCHES / width), draw=draw)


def of_predictions(result: Result, names: Names, place: int) -> Drawing:
    return Drawing(
        f"{safe_name(place, result.dataset.name)}-predicted",
        "Each test row's prediction against its true value. On the line they are equal.",
        predictions.SIZE,
        partial(predictions.predicted, result, names),
    )


def of_bvd(rows: Sequence[Row], columns: Sequence[str]) -> Drawing:
    from weka_gudel.report.figures import bvd

    caption = "The terms of the expected loss, along the setting."
    return Drawing("bvd", caption, bvd.size(rows, columns), partial(bvd.bvd, rows, columns))


def of_sweep(series: list[list[BagView]]) -> Drawing:
    found = sweeps.panels_of(series)
    return Drawing(
        "sweep",
        "Diversity is how far the members disagree with their ensemble. Weaker members pay for "
        "theirs only while the loss falls.",
        sweeps.size(found),
        partial(sweeps.sweep, found),
    )


def of_bag(view: BagView, is_advised: bool) -> Iterator[Drawing | str]:
    """A sentence stands for the figures whose fits were not kept."""
    learners = [model.learner for model in view.study.manifest.models if model.ensemble]
    extra = [*_OF_MANY * (len(view.datasets) > 1), *_OF_FITS] * is_advised
    for name in ("decomposition", "curves", *extra):
        if not (chart := CHARTS[name]).fits(view):
            continue
        if name in _OF_FITS and not view.has_fits:
            yield _WITHOUT_FITS
            return
        stem = f"{safe_name(learners.index(view.learner), view.learner)}-{name}"
        yield Drawing(stem, chart.caption, chart.size(view), partial(chart.draw, view))


def of_probabilities(said: Statement, names: Names) -> Iterator[Drawing]:
    """If they were judged, by a metric or by the loss."""
    tallies = dict[str, Floats]()
    for method in (one.method for one in said.ranking.candidates if not one.method.is_constant):
        key, results = method.key, (method.results[name] for name in said.ranking.datasets)
        held = [
            [record.scores[key].tallies.get(RELIABILITY) for record in r.records] for r in results
        ]
        if all(map(all, held)) and len(tallies) < _MOST_CURVES:
            sums = np.array([np.sum(folds, axis=0).reshape(3, -1) for folds in held])  # type: ignore[arg-type]
            tallies[names.of(key)] = (sums / sums[:, :1].sum(axis=2, keepdims=True)).sum(axis=0)
    if tallies:
        yield Drawing(
            "reliability",
            "Whether the probabilities can be taken at their word. Each data set counts equally.",
            reliability.size(len(tallies)),
            partial(reliability.diagram, tallies),
        )
