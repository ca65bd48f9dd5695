"""Figures that need the members' own answers. They are of one data set's first run."""

from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from weka_gudel.core.arrays import Floats, ratio
from weka_gudel.core.diversity import kappas_and_errors
from weka_gudel.core.metrics import Answers
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.report.figures.style import (
    FAINT,
    LOOKS,
    finish,
    label_of,
    legend_below,
    legend_columns,
    marks,
)
from weka_gudel.results.study import Result
from weka_gudel.stats.views import BagView

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_MEMBERS, _MARGINS = 60, np.linspace(-1, 1, 201)


def kappa_error(view: BagView, ax: "Axes") -> None:
    """Margineantu and Dietterich's diagram. A member is a place in the bag, on all the folds."""
    assert view.fits is not None
    result = view.results[0][0].first(1)
    found = [view.fits.of(result, record)[0].outputs for record in result.records]
    size = min(_MOST_MEMBERS, *(len(outputs.proba) for outputs in found))
    kappas, errors = kappas_and_errors(
        MemberPredictions(
            np.concatenate([outputs.proba[:size] for outputs in found], axis=1),
            np.concatenate([outputs.test.labels for outputs in found]),
            instance_weights=np.concatenate([outputs.test.weights for outputs in found]),
            check_sums=False,
        )
    )
    bags, (one, other) = view.study.manifest.bags_of(view.key.model), np.triu_indices(size, 1)
    # The members take turns by learner.
    bag = np.where(one % len(bags) == other % len(bags), one % len(bags), -1)
    points = kappas[one, other], 50 * (errors[one] + errors[other])
    if (bag < 0).any():
        ax.plot(
            *(p[bag < 0] for p in points),
            ".",
            color="#aaaaaa",
            markersize=3,
            label="unlike learners",
        )
    for (place, name), look in zip(enumerate(bags), cycle(LOOKS[1:]), strict=False):
        marked: dict[str, Any] = {
            "color": look.colour,
            "marker": look.marker,
            "fillstyle": "none",
            "markersize": 5,
        }
        ax.plot(
            *(p[bag == place] for p in points), linestyle="", label=label_of(name, view), **marked
        )
    ax.set_xlabel("kappa: how far two members agree")
    ax.set_ylabel("their mean error, %")
    ax.locator_params(nbins=5)
    ax.grid(color=FAINT)
    legend_below(ax, 2)
    first = f"The first {size} members. " * (size < view.size)
    finish(ax, view.on_first_dataset, f"{first}Lower left is better.")


def margins(view: BagView, ax: "Axes") -> None:
    """A row's margin is its true class's share of the vote, less the largest other share."""
    span = view.study.manifest.span
    for index, (scheme, result) in enumerate(zip(view.schemes, view.results[0], strict=True)):
        if all(custom.is_at_hand for custom in span.customs_in(result.key)):
            look = marks(scheme, view, 5)
            look.update(markevery=(5 * index % 25, 25), linewidth=1.2)
            shares = 100 * _shares_up_to(view, result.first(1))
            ax.plot(_MARGINS, shares, drawstyle="steps-post", label=label_of(scheme, view), **look)
    ax.axvline(0, color="#777777", linewidth=1, linestyle=":")
    ax.set_xticks([-1, -0.5, 0, 0.5, 1])
    ax.set_xlabel("margin: the true class's lead in the vote")
    ax.set_ylabel("% of rows with at most that margin")
    ax.grid(axis="y", color=FAINT)
    legend_below(ax, legend_columns(view.schemes, 3))
    finish(ax, view.on_first_dataset, "Rows left of 0 are wrong.")


def _shares_up_to(view: BagView, result: Result) -> Floats:
    assert view.fits is not None
    weights, total = np.zeros(len(_MARGINS)), 0.0
    for record in result.records:
        fit, combiner = view.fits.of(result, record)
        vote = combiner.fit(fit.training).predict(fit.outputs).vote
        truth, shares, row_weights = Answers.of(
            record.test.labels, vote.shares, record.test.weights
        )
        leads = shares[truth] - np.where(truth, 0, shares).max(axis=1)
        weights += row_weights @ (leads[:, None] <= _MARGINS + 1e-12)
        total += row_weights.sum()
    return ratio(weights, total)
