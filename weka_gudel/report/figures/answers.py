"""Figures of a model's answers: against the truth, by their sureness, and by their columns."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from weka_gudel.core.arrays import Floats, is_labelled
from weka_gudel.core.losses import Loss
from weka_gudel.core.metrics import RELIABILITY
from weka_gudel.files import safe_name
from weka_gudel.model.importance import Importance
from weka_gudel.report.figures.drawing import Drawing
from weka_gudel.report.figures.style import ACCENT, FAINT, INK, LOOKS, legend_below, plain, titled
from weka_gudel.report.fitted import rise_in
from weka_gudel.report.verdict import Statement
from weka_gudel.results.names import Names
from weka_gudel.results.study import Result

_MOST_POINTS, _MOST_CURVES, _MOST_COLUMNS = 1500, 3, 25


def of_predictions(result: Result, names: Names, place: int = 0) -> Drawing:
    """The first run's predictions of a numeric target against the true values."""
    records = result.first(1).records
    true = np.concatenate([record.test.labels for record in records])
    numbers = np.concatenate([result.predicted(record) for record in records])
    # Evenly over the true values, so that both ends are there.
    order = true.argsort(kind="stable")[: is_labelled(true).sum()]
    shown = order[np.linspace(0, len(order) - 1, min(len(order), _MOST_POINTS)).astype(int)]

    def draw(ax: Axes) -> None:
        ax.plot(true[shown], numbers[shown], "o", color=ACCENT, markersize=3, alpha=0.5, mew=0)
        ax.axline((true[shown[0]],) * 2, slope=1, color=INK, linewidth=1)
        ax.set_xlabel("true")
        ax.set_ylabel("predicted")
        ax.locator_params(nbins=5)
        ax.grid(color=FAINT)
        part = f" {len(shown):,} of {len(order):,} rows." if len(shown) < len(order) else ""
        titled(ax, plain(f"{names(result.dataset.name)}: {names.of(result.key)}.", 99) + part)

    caption = "Each test row's prediction against its true value. On the line they are equal."
    return Drawing(f"{safe_name(place, result.dataset.name)}-predicted", caption, 4.6, draw)


def of_probabilities(said: Statement, names: Names) -> Iterator[Drawing]:
    """The reliability diagram, if a metric or the loss has judged the probabilities."""
    tallies = dict[str, Floats]()
    for method in (one.method for one in said.ranking.candidates if not one.method.is_constant):
        key, results = method.key, (method.results[name] for name in said.ranking.datasets)
        held = [
            [record.scores[key].tallies.get(RELIABILITY) for record in r.records] for r in results
        ]
        if all(map(all, held)) and len(tallies) < _MOST_CURVES:
            sums = np.array([np.sum(folds, axis=0).reshape(3, -1) for folds in held])  # type: ignore[arg-type]
            tallies[names.of(key)] = (sums / sums[:, :1].sum(axis=2, keepdims=True)).sum(axis=0)

    def draw(ax: Axes) -> None:
        ax.plot([0, 1], [0, 1], color="#777777", linestyle=":")
        for (name, (weight, sureness, right)), look in zip(tallies.items(), LOOKS, strict=False):
            used = weight > 0
            points = sureness[used] / weight[used], right[used] / weight[used]
            ax.plot(*points, color=look.colour, linewidth=1)
            sizes = 12 + 150 * weight[used] / weight.sum()
            ax.scatter(*points, sizes, look.colour, marker=look.marker, label=f" {plain(name, 40)}")
        ax.set_xlabel("probability of the likeliest class")
        ax.set_ylabel("how often that class is right")
        ax.grid(color=FAINT)
        legend_below(ax, 1)
        titled(ax, "Below the dotted line is too sure. Larger marks stand for more rows.")

    if tallies:
        caption = (
            "Whether the probabilities can be taken at their word. Each data set counts equally."
        )
        yield Drawing("reliability", caption, 4.2 + 0.22 * len(tallies), draw)


def of_importance(found: list[Importance], loss: Loss) -> Drawing:
    shown = found[:_MOST_COLUMNS]
    middle, low, high = np.array([row[1:] for row in shown]).T * loss.scale

    def draw(ax: Axes) -> None:
        ax.errorbar(
            middle, range(len(shown)), xerr=[middle - low, high - middle], fmt="o", color=ACCENT
        )
        ax.axvline(0, color=INK, linewidth=1)
        ax.set_yticks(range(len(shown)), [plain(row.column, 22) for row in shown])
        ax.set_ylim(len(shown) - 0.5, -0.5)
        ax.set_xlabel(rise_in(loss).rstrip(","))
        ax.grid(axis="x", color=FAINT)
        first = f"The first {len(shown)} of {len(found)}. " if len(shown) < len(found) else ""
        titled(ax, f"{first}Each column shuffled, with 95% intervals")

    return Drawing("importance", "", 1.2 + 0.24 * len(shown), draw)
