"""Which figures the page shows. `wg.plot` has the others."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.core.metrics import RELIABILITY
from weka_gudel.files import safe_name
from weka_gudel.report.figures import rankings, reliability
from weka_gudel.report.figures.catalogue import CHARTS
from weka_gudel.report.figures.files import Drawing
from weka_gudel.report.verdict import Statement
from weka_gudel.results.study import Study
from weka_gudel.spec.names import Names
from weka_gudel.stats.comparison import Comparison
from weka_gudel.stats.views import BagView

# These say little of a single data set.
_OF_MANY = ("fixes_and_breaks", "against_control", "diversity_plane")
_MOST_CURVES = 3


def of_verdict(said: Statement) -> Drawing:
    return Drawing(
        "candidates",
        "The table's changes. The bars do not allow for the choosing, as p does.",
        rankings.size(len(said.verdict.ranking)),
        partial(rankings.candidates, said.verdict, said.names),
    )


def of_ranking(comparison: Comparison, names: Names) -> Drawing:
    labels = [names.of(method.key) for method in comparison.methods]
    return Drawing(
        "ranking",
        "Every result by its mean rank. The tests go pair by pair, with Holm's correction.",
        rankings.size(len(labels)),
        partial(rankings.ranking, comparison, labels),
    )


def of_bag(view: BagView, is_advised: bool) -> Iterator[Drawing]:
    learners = [model.learner for model in view.study.manifest.models if model.ensemble]
    extra = _OF_MANY if is_advised and len(view.datasets) > 1 else ()
    for name in ("decomposition", "curves", *extra):
        if (chart := CHARTS[name]).fits(view):
            stem = f"{safe_name(learners.index(view.learner), view.learner)}-{name}"
            yield Drawing(stem, chart.caption, chart.size(view), partial(chart.draw, view))


def of_probabilities(study: Study, said: Statement) -> Iterator[Drawing]:
    """If they were judged, by a metric or by the loss."""
    verdict, tallies = said.verdict, dict[str, Floats]()
    for ranked in (verdict.use, verdict.control, verdict.other, *verdict.rivals):
        key = ranked.method.key
        results = filter(None, (study.find(name, key) for name in verdict.datasets))
        held = [
            [record.scores[key].tallies.get(RELIABILITY) for record in r.records] for r in results
        ]
        if all(map(all, held)) and len(tallies) < _MOST_CURVES:
            sums = np.array([np.sum(folds, axis=0).reshape(3, -1) for folds in held])  # type: ignore[arg-type]
            tallies[said.names.of(key)] = (sums / sums[:, :1].sum(axis=2, keepdims=True)).sum(
                axis=0
            )
    if tallies:
        yield Drawing(
            "reliability",
            "Whether the probabilities can be taken at their word. Each data set counts equally.",
            reliability.size(len(tallies)),
            partial(reliability.diagram, tallies),
        )
