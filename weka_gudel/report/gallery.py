"""Which figures the page shows. `wg.plot` has the others."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.core.metrics import RELIABILITY
from weka_gudel.files import safe_name
from weka_gudel.report.figures import predictions, rankings, reliability
from weka_gudel.report.figures.catalogue import CHARTS
from weka_gudel.report.figures.files import Drawing
from weka_gudel.report.verdict import Statement
from weka_gudel.results.study import PooledResult
from weka_gudel.spec.names import Names
from weka_gudel.stats.comparison import Comparison
from weka_gudel.stats.views import BagView

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# These say little of a single data set.
_OF_MANY = ("fixes_and_breaks", "against_control", "diversity_plane")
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


def of_predictions(result: PooledResult, names: Names, place: int) -> Drawing:
    return Drawing(
        f"{safe_name(place, result.dataset.name)}-predicted",
        "Each test row's prediction against its true value. On the line they are equal.",
        predictions.SIZE,
        partial(predictions.predicted, result, names),
    )


def of_bag(view: BagView, is_advised: bool) -> Iterator[Drawing]:
    learners = [model.learner for model in view.study.manifest.models if model.ensemble]
    extra = _OF_MANY if is_advised and len(view.datasets) > 1 else ()
    for name in ("decomposition", "curves", *extra):
        if (chart := CHARTS[name]).fits(view):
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
