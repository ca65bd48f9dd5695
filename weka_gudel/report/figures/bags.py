"""The figures of one bag. Each one's docstring is its caption, on the page and in `wg.plot`."""

from collections.abc import Callable
from functools import partial
from itertools import count, cycle
from math import isnan
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from weka_gudel.core.arrays import Floats, bags_in_turn, ratio
from weka_gudel.core.diversity import independent_error as binomial_error
from weka_gudel.core.diversity import kappas_and_errors
from weka_gudel.core.metrics import Answers
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.core.terms import parts_won
from weka_gudel.files import safe_name
from weka_gudel.report.figures import rankings
from weka_gudel.report.figures.drawing import Drawing
from weka_gudel.report.figures.style import (
    FAINT,
    INK,
    LOOKS,
    Look,
    legend_below,
    legend_columns,
    plain,
    titled,
    unit_of,
    waterfall,
)
from weka_gudel.report.text import counted, joined
from weka_gudel.results.study import Result
from weka_gudel.stats.across import FEWEST_DATASETS
from weka_gudel.stats.views import BagView, changes_by_lead

_LEAD_GROUPS, _MOST_MEMBERS, _MARGINS = 5, 60, np.linspace(-1, 1, 201)
_NOTABLE_TIES = 0.02
_Draw = Callable[[BagView, Axes], None]


class Chart(NamedTuple):
    """`fits` tells whether a view has what `needs` says. `height` is in inches."""

    draw: _Draw
    height: Callable[[BagView], float]
    needs: str = ""
    fits: Callable[[BagView], bool] = lambda view: True

    @property
    def caption(self) -> str:
        return " ".join((self.draw.__doc__ or "").split())

    def of(self, view: BagView) -> Drawing:
        learners = [model.learner for model in view.study.manifest.models if model.ensemble]
        stem = f"{safe_name(learners.index(view.learner), view.learner)}-{self.draw.__name__}"
        return Drawing(stem, self.caption, self.height(view), partial(self.draw, view))


CHARTS: dict[str, Chart] = {}


def _chart(*about: Any) -> Callable[[_Draw], Chart]:
    return lambda draw: CHARTS.setdefault(draw.__name__, Chart(draw, *about))


def _with_legend(inches: float, per_dataset: float = 0) -> Callable[[BagView], float]:
    def height(view: BagView) -> float:
        rows = (len(view.schemes) + 2) / legend_columns(view.schemes, 3)
        return inches + per_dataset * len(view.datasets) + 0.22 * max(0, rows - 2.4)

    return height


def _has_rivals(view: BagView) -> bool:
    return len(view.schemes) > 1 and bool(view.comparison.datasets)


def _is_majority(view: BagView) -> bool:
    return view.loss.is_rate and view.weighting == "uniform" and "democratic" in view.schemes


@_chart(lambda view: 1.9 + 0.85 * len(view.schemes))
def decomposition(view: BagView, ax: Axes) -> None:
    """Combining starts from the member loss, mends a part and spoils a part. That is the loss."""
    loss = view.loss
    terms = {
        name: loss.scale * values.mean(axis=0) for name, values in view.terms(view.basis).items()
    }
    steps = {
        "member loss": terms["member_loss"],
        "mended (−good)": -terms["good_diversity"],
        "spoiled (+bad)": terms["bad_diversity"],
    }
    waterfall(ax, [_label_of(scheme, view) for scheme in view.schemes], steps, loss.form)
    ax.set_xlabel(unit_of(view))
    _finish(ax, view, _basis(view))


@_chart(_with_legend(4.6), "0-1 loss", lambda view: view.loss.is_rate)
def diversity_plane(view: BagView, ax: Axes) -> None:
    """How much the members dissent where the ensemble is right, and where it is wrong.

    Each point is a scheme on a data set. At a given member loss, lower right is better.
    """
    terms = view.terms(view.basis)
    right, wrong = terms["diversity_when_right"], terms["diversity_when_wrong"]
    for index, scheme in enumerate(view.schemes):
        look = _marks(scheme, view, 9 if len(view.datasets) == 1 else 6)
        ax.plot(right[:, index], wrong[:, index], linestyle="", clip_on=False, **look)
    ax.margins(0.1)
    ax.locator_params(nbins=5)
    ax.ticklabel_format(useOffset=False)
    ax.set_xlabel("D_T, diversity where the ensemble is right")
    ax.set_ylabel("D_F, where it is wrong")
    ax.grid(color=FAINT)
    legend_below(ax, legend_columns(view.schemes, 3))
    undefined = int(np.isnan(right + wrong).sum())
    note = f" Undefined, and not shown: {counted(undefined, 'point')}." if undefined else ""
    _finish(ax, view, _basis(view) + note)


@_chart(_with_legend(4.6), "a run with `curves=True`", lambda view: bool(view.curves))
def curves(view: BagView, ax: Axes) -> None:
    """Loss (solid) and diversity (dotted) as the bag grows."""
    sizes, handles = np.arange(1, view.size + 1), []
    scale = view.loss.scale
    gap = max(1, view.size // 10)
    for index, scheme in enumerate(view.curves):
        terms = view.curve(scheme, view.basis)
        # Staggered markers keep lines that coincide apart.
        look = _marks(scheme, view, 6, markevery=(index % gap, gap), linewidth=1.2)
        handles += ax.plot(sizes, scale * terms["loss"], **look)
        ax.plot(sizes, scale * terms["diversity"], linestyle=":", **look)
    handles += ax.plot([], [], color="#777777", label="loss")
    handles += ax.plot([], [], color="#777777", linestyle=":", label="diversity")
    ax.locator_params(axis="x", integer=True)
    ax.set_xlabel("members in the bag")
    ax.set_ylabel(unit_of(view))
    ax.grid(axis="y", color=FAINT)
    legend_below(ax, legend_columns(view.schemes, 4), handles=handles)
    _finish(ax, view, _basis(view))


@_chart(lambda view: 4.6, "democratic voting with uniform weights under 0-1 loss", _is_majority)
def independent_error(view: BagView, ax: Axes) -> None:
    """What a majority of this size would err if its members erred independently.

    Real members do not, so the curve is a yardstick and not a prediction.
    """
    # Democratic vote shares make the member loss the members' plain error.
    terms, index = view.terms("votes"), view.schemes.index("democratic")
    members, loss = terms["member_loss"][:, index], terms["loss"][:, index]
    rates = np.linspace(0, max(0.5, 1.05 * np.nanmax([0, *members])), 101).clip(max=1)
    label = "independent members"
    if any(len(results[0].dataset.classes) > 2 for results in view.results):
        label += " (an upper bound)"
    ax.plot(
        100 * rates, [100 * binomial_error(view.size, rate) for rate in rates], INK, label=label
    )
    ax.plot(100 * rates, 100 * rates, color="#777777", linestyle=":", label="identical members")
    ax.plot(
        100 * members, 100 * loss, "s", color="#0072b2", label="this bag, voting democratically"
    )
    ax.set_xlabel("the members' error, %")
    ax.set_ylabel("the ensemble's error, %")
    ax.grid(color=FAINT)
    legend_below(ax, 1)
    _finish(ax, view)


def _basis(view: BagView) -> str:
    return f"Members are measured by their {view.basis}." if view.loss.has_schemes else ""


@_chart(
    _with_legend(4.2), "two schemes under 0-1 loss", lambda v: _has_rivals(v) and v.loss.is_rate
)
def fixes_and_breaks(view: BagView, ax: Axes) -> None:
    """The rows that each scheme gets right and the control does not (up), and the reverse (down).

    They stand by how clear an unweighted democratic vote was.
    """
    groups = np.array_split(np.arange(1, view.size + 1), min(_LEAD_GROUPS, view.size))
    changes = np.add.reduceat(100 * changes_by_lead(view), [0, *(g[0] for g in groups)], axis=2)
    others = [(index, name) for index, name in enumerate(view.schemes) if name != view.control]
    width = 0.8 / len(others)
    for place, (index, scheme) in enumerate(others):
        look = _look_of(scheme, view)
        x = np.arange(len(groups) + 1) + width * (place + 0.5) - 0.4
        fixed, broken = changes[:, index]
        ax.bar(
            x,
            fixed + broken,
            0.88 * width,
            -broken,
            label=_label_of(scheme, view),
            hatch=look.hatch,
            edgecolor=look.colour,
            facecolor="white" if look.hatch else look.colour,
        )
    ax.axvspan(-0.5, 0.5, color="#eeeeee", zorder=0)
    ax.axhline(0, color=INK, linewidth=1)
    spans = (str(g[0]) if len(g) == 1 else f"{g[0]}\N{EN DASH}{g[-1]}" for g in groups)
    ax.set_xticks(range(len(groups) + 1), ["tie", *spans])
    ax.set_xlim(-0.5, len(groups) + 0.5)
    reach = 1.08 * changes.max() or 1
    ax.set_ylim(-reach, reach)
    ax.yaxis.set_major_formatter(lambda value, _: f"{abs(round(value, 9)):g}")
    ax.set_xlabel("the democratic winner's lead, in votes")
    ax.set_ylabel("% of rows: fixed (up), broken (down)")
    ax.grid(axis="y", color=FAINT)
    legend_below(ax, legend_columns(view.schemes, 4))
    note = f"Against {_label_of(view.control, view)} voting."
    _finish(ax, view, note if changes.any() else f"{note} No row differs.")


@_chart(_with_legend(2.3, per_dataset=0.2), "two schemes", _has_rivals)
def against_control(view: BagView, ax: Axes) -> None:
    """Each scheme's loss less the control's, on each data set."""
    comparison = view.comparison
    is_rate = view.loss.is_rate
    differences = view.loss.scale * (comparison.losses[:, 1:] - comparison.losses[:, :1])
    if view.is_relative:
        differences = 100 * ratio(differences, comparison.losses[:, :1])
    order = differences[:, 0].argsort(kind="stable")
    places = np.arange(len(order))
    offsets = np.linspace(-0.27, 0.27, differences.shape[1] + 2)[1:-1] * 1.5
    for scheme, changes, offset in zip(comparison.names[1:], differences.T, offsets, strict=True):
        ax.plot(changes[order], places + offset, linestyle="", **_marks(scheme, view, 5.5))
    for place in places[::2]:
        ax.axhspan(place - 0.5, place + 0.5, color="#f2f2f2", zorder=0)
    ax.axvline(0, color=INK, linewidth=1)
    ax.set_yticks(places, [plain(view.names(comparison.datasets[row])) for row in order])
    ax.set_ylim(len(order) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    label = "points of error" if is_rate else f"{view.loss.name} loss"
    label = f"% of {label}" if view.is_relative else label
    ax.locator_params(axis="x", nbins=4)
    if is_rate and abs(differences).max() > 5:
        # One scheme far off would otherwise squeeze the rest into a line.
        ax.set_xscale("symlog", linthresh=1)
        ax.set_xlim(1.4 * min(differences.min(), -0.5), 1.4 * max(differences.max(), 0.5))
        ticks = [sign * size for size in (1, 10, 100) for sign in (-1, 1)]
        shown = [0, *(tick for tick in ticks if ax.get_xlim()[0] <= tick <= ax.get_xlim()[1])]
        ax.set_xticks(shown, [str(tick).replace("-", "−") for tick in shown])
        label += " (logarithmic beyond ±1)"
    ax.set_xlabel(label)
    legend_below(ax, legend_columns(view.schemes, 4))
    _finish(ax, view, f"Left of the line is better than {_label_of(view.control, view)}.")


@_chart(
    lambda view: rankings.height(len(view.schemes)) + 0.2,
    f"three schemes that differ on {FEWEST_DATASETS} data sets",
    lambda view: _has_rivals(view) and not isnan(view.comparison.friedman_p),
)
def critical_difference(view: BagView, ax: Axes) -> None:
    """Mean ranks over the data sets; 1 is best. Schemes that a bar joins cannot be told apart."""
    labels = [view.names(name) for name in view.comparison.names]
    rankings.draw_ranks(view.comparison, labels, ax, plain(view.names.title(view.key), 99))


@_chart(
    lambda view: 4.4 + 0.11 * len(view.study.manifest.bags_of(view.key.model)),
    "two members, and classes",
    lambda view: view.size > 1 and not view.loss.is_for_numbers,
)
def kappa_error(view: BagView, ax: Axes) -> None:
    """A point for each pair of members: how far they agree, and how often they err.

    This is Margineantu and Dietterich's diagram, of the first data set's first run.
    """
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
    owners = bags_in_turn(view.study.manifest.spec_of(view.key).sizes or [size] * len(bags))
    bag = np.where(owners[one] == owners[other], owners[one], -1)
    points = np.array([kappas[one, other], 50 * (errors[one] + errors[other])])
    if (bag < 0).any():
        ax.plot(*points[:, bag < 0], ".", color="#aaaaaa", markersize=3, label="unlike learners")
    for (place, name), look in zip(enumerate(bags), cycle(LOOKS[1:]), strict=False):
        ax.plot(*points[:, bag == place], ls="", label=_label_of(name, view), **look.hollow(5))
    ax.set_xlabel("kappa: how far two members agree")
    ax.set_ylabel("their mean error, %")
    ax.locator_params(nbins=5)
    ax.grid(color=FAINT)
    legend_below(ax, 2)
    first = f"The first {size} members. " * (size < view.size)
    _finish(ax, view.on_first_dataset, f"{first}Lower left is better.")


@_chart(_with_legend(4.4), "classes", lambda view: not view.loss.is_for_numbers)
def margins(view: BagView, ax: Axes) -> None:
    """How clearly each scheme's vote is won or lost, on the first data set's first run.

    A line further right is surer of the truth. A tie that is lost counts as just below 0, so a
    line's height at the dotted line is its error.
    """
    span, tied = view.study.manifest.span, []
    for index, (scheme, result) in enumerate(zip(view.schemes, view.results[0], strict=True)):
        if all(custom.is_at_hand for custom in span.customs_in(result.key)):
            look = _marks(scheme, view, 5, markevery=(5 * index % 25, 25), linewidth=1.2)
            shares = 100 * _shares_up_to(view, result.first(1))
            ax.plot(_MARGINS, shares, drawstyle="steps-post", **look)
            if (ties := result.first(1).terms("votes")["tie_rate"]) >= _NOTABLE_TIES:
                tied.append(f"{_label_of(scheme, view).strip()} {ties:.0%}")
    ax.axvline(0, color="#777777", linewidth=1, linestyle=":")
    ax.set_xticks([-1, -0.5, 0, 0.5, 1])
    ax.set_xlabel("margin: the true class's lead in the vote")
    ax.set_ylabel("% of rows with at most that margin")
    ax.grid(axis="y", color=FAINT)
    legend_below(ax, legend_columns(view.schemes, 3))
    _finish(
        ax,
        view.on_first_dataset,
        "Rows left of 0 are wrong." + f" Ties, at 0: {joined(tied)}." * bool(tied),
    )


def _shares_up_to(view: BagView, result: Result) -> Floats:
    assert view.fits is not None
    weights, total = np.zeros(len(_MARGINS)), 0.0
    for record in result.records:
        fit, combiner = view.fits.of(result, record)
        vote = combiner.fit(fit.training).predict(fit.outputs).vote
        test = record.test
        truth, shares, row_weights, winners, _ = Answers.of(
            test.labels, vote.shares, test.weights, vote.winners
        )
        leads = shares[truth] - np.where(truth, 0, shares).max(axis=1)
        lost = (abs(leads) < 1e-12) * (1 - parts_won(winners)[truth])
        below = (
            np.where(leads < -1e-12, np.minimum(leads, -0.01), leads)[:, None] <= _MARGINS + 1e-12
        )
        weights += row_weights @ np.maximum(below, np.outer(lost, _MARGINS > -0.015))
        total += row_weights.sum()
    return ratio(weights, total)


def _look_of(scheme: str, view: BagView) -> Look:
    """A built-in scheme always looks the same. Others get the looks that are left, then blends."""
    places = {name: place for place, name in enumerate(SCHEMES) if name in view.schemes}
    left = (place for place in count() if place not in places.values())
    others = [name for name in view.schemes if name not in places]
    turn, place = divmod((places | dict(zip(others, left, strict=False)))[scheme], len(LOOKS))
    shifted = LOOKS[(place + 2 * turn) % len(LOOKS)]
    return shifted._replace(colour=LOOKS[place].colour)


def _marks(scheme: str, view: BagView, size: float, **more: Any) -> dict[str, Any]:
    return _look_of(scheme, view).hollow(size) | {"label": _label_of(scheme, view)} | more


def _label_of(scheme: str, view: BagView) -> str:
    """Matplotlib leaves a label that begins with an underscore out of the legend."""
    label = plain(view.names(scheme))
    return f" {label}" if label.startswith("_") else label


def _finish(ax: Axes, view: BagView, note: str = "") -> None:
    """Say under which settings the figure holds, and take away what does not inform."""
    titled(ax, f"{plain(f'{view.data_name}: {view.names.title(view.key)}', 99)}. {note}")
