"""The figures of the loss's terms along a setting: a sweep's, or the bag's size in `bvd`."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from weka_gudel.errors import one_of
from weka_gudel.report.figures.drawing import Drawing
from weka_gudel.report.figures.style import (
    FAINT,
    LOOKS,
    legend_below,
    plain,
    titled,
    unit_of,
    waterfall,
)
from weka_gudel.report.listings import bvd_series, bvd_title, sweep_title, swept_meanings
from weka_gudel.stats.views import BagView

_OF_BVD = "loss", "bias", "variance_effect", "diversity_effect"
_LINE_STYLES = "-", "--", ":", "-."
_MOST_PANELS, _PANEL_INCHES, _TICK_CHARACTERS = 6, 2.9, 36
_TERMS = {"loss": "loss", "member loss": "member_loss", "diversity": "diversity"}


class Panel(NamedTuple):
    """Views that differ only in the value of one `name`."""

    name: str
    views: list[BagView]


def panels_of(series: list[list[BagView]], name: str | None = None) -> list[Panel]:
    """A panel for each learner's largest bag. By default a grid runs along its first name."""
    largest: dict[object, list[BagView]] = {}
    for views in sorted(series, key=lambda views: -(views[0].key.members or 0)):
        largest.setdefault(views[0].templates, views)
    found: dict[object, Panel] = {}
    for number, views in enumerate(largest.values()):
        used = [n for n in views[0].study.swept() if n in dict(views[0].setting)]
        for view in views if name in (None, *used) else ():
            others = tuple(pair for pair in view.setting if pair[0] != (name or used[0]))
            found.setdefault((number, others), Panel(name or used[0], [])).views.append(view)
    return list(found.values())


def of_sweep(found: list[Panel], scheme: str | None = None) -> Drawing:
    caption = (
        "Loss is the ensemble's, and member loss that of its members before they are combined. "
        "The gap between those two lines is what combining gains. Diversity is how far the members "
        "disagree with their ensemble."
    )
    height = 0.7 + _PANEL_INCHES * min(len(found), _MOST_PANELS)
    return Drawing("sweep", caption, height, partial(_sweep, found, scheme))


def _sweep(found: list[Panel], scheme: str | None, ax: Axes) -> None:
    drawn = list(_panels(ax, min(len(found), _MOST_PANELS)))
    for (name, views), panel in zip(found, drawn, strict=False):
        first = views[0]
        terms, scale = {"loss": "loss"} if first.key.is_baseline else _TERMS, first.loss.scale
        if wanted := not first.key.is_baseline and scheme:
            one_of("scheme", wanted, first.schemes)
        votes = {
            view: wanted or view.usual for view in views if not wanted or wanted in view.schemes
        }
        views, means = (
            [*votes],
            [(view.mean_terms(), view.schemes.index(votes[view])) for view in votes],
        )
        lines = {
            label: [scale * mean[term][place] for mean, place in means]
            for label, term in terms.items()
        }
        errors = {
            label: [scale * view.standard_error(votes[view], term) for view in views]
            for label, term in terms.items()
        }
        _along(panel, name, [view.study.swept(view.key)[name] for view in views], lines, errors)
        panel.set_ylabel(unit_of(first))
        panel.set_xlabel(swept_meanings(first.study).get(name) or panel.get_xlabel())
        held = "".join(f", {n}={value}" for n, value in first.setting if n != name)
        more = f" The first {_MOST_PANELS} of {len(found)} panels." * (
            len(found) > _MOST_PANELS and panel is ax
        )
        titled(
            panel,
            f"{plain(f'{first.data_name}: {sweep_title(first, scheme)}{held}', 99)}. Bars are one "
            f"standard error.{more}",
        )
    fullest = max(drawn, key=lambda panel: len(panel.containers))
    legend_below(panel, 3, handles=fullest.containers)


def of_bvd(rows: Sequence[Any], columns: Sequence[str]) -> Drawing:
    """The terms along a sweep or the sizes, if there is either, and else a waterfall."""
    caption = "The terms of the expected loss, along the setting."
    if not (found := _series(rows, columns)):
        return Drawing("bvd", caption, 1.3 + 0.85 * len(rows), partial(_waterfall, rows))

    def draw(ax: Axes) -> None:
        for (axis, title, alike), panel in zip(found, _panels(ax, len(found)), strict=False):
            lines = {term.removesuffix("_effect"): [row[term] for row in alike] for term in _OF_BVD}
            _along(panel, axis, [row[axis] for row in alike], lines)
            panel.set_ylabel("expected loss")
            titled(panel, f"{plain(title, 99)}. Loss = bias + variance − diversity.")
        legend_below(panel, 2)

    return Drawing("bvd", caption, 0.9 + _PANEL_INCHES * len(found), draw)


def _series(rows: Sequence[Any], columns: Sequence[str]) -> list[tuple[str, str, list[Any]]]:
    """The axis, the title and the rows of each, under Weka's scheme if that was run."""
    found: dict[tuple[str, str, int], list[Any]] = {}
    for number, (axes, alike) in enumerate(bvd_series(rows, columns)):
        axis = next((axis for axis in axes if axis != "members"), next(iter(axes), ""))
        schemes = [str(row["scheme"]) for row in alike]
        scheme = "probabilistic" if "probabilistic" in schemes else schemes[0]
        for row in (row for row in alike if axis and str(row["scheme"]) == scheme):
            held = [f"{other}={row[other]}" for other in axes if other != axis]
            held += [f"{scheme} voting"] * isinstance(row["scheme"], str)
            found.setdefault((axis, ", ".join([bvd_title(alike), *held]), number), []).append(row)
    return [(axis, title, alike) for (axis, title, _), alike in found.items()][:_MOST_PANELS]


def _waterfall(rows: Sequence[Any], ax: Axes) -> None:
    _, bias, variance, diversity = (np.array([row[term] for row in rows]) for term in _OF_BVD)
    keys = ("dataset", "learner", "scheme")
    labels = ["\n".join(plain(row[k], 16) for k in keys if isinstance(row[k], str)) for row in rows]
    changes = {"+ variance effect": variance, "− diversity effect": -diversity}
    waterfall(ax, labels, {"bias": bias, **changes}, ".4f")
    ax.set_xlabel("expected loss")
    ax.spines[["top", "right"]].set_visible(False)


def _panels(ax: Axes, count: int) -> list[Axes]:
    """The Axes, and more below it in the same room."""
    figure, room = ax.get_figure(), ax.get_subplotspec()
    if count == 1 or figure is None or room is None:
        return [ax]
    rows = room.subgridspec(count, 1)
    ax.set_subplotspec(rows[0])
    return [ax, *(figure.add_subplot(rows[row]) for row in range(1, count))]


def _along(
    ax: Axes,
    name: str,
    values: Sequence[Any],
    lines: Mapping[str, Sequence[float]],
    errors: Mapping[str, Sequence[float]] = {},
) -> None:
    """Lines over the values of a setting, which stand at equal steps, and in order if numbers."""
    order = list(range(len(values)))
    if not any(isinstance(value, str) for value in values):
        order.sort(key=values.__getitem__)
    for (label, figures), look, style in zip(lines.items(), LOOKS, _LINE_STYLES, strict=False):
        spread = np.nan_to_num(errors[label])[order] if errors else None
        marked = look.hollow(6)
        marked.update(fillstyle="full", linestyle=style, capsize=2)
        ax.errorbar(range(len(order)), np.array(figures)[order], spread, label=label, **marked)
    texts = [
        plain(values[n] if isinstance(values[n], str) else f"{values[n]:g}", 12) for n in order
    ]
    step = -(-len(texts) * (max(map(len, texts)) + 1) // _TICK_CHARACTERS)
    ax.set_xticks(range(0, len(texts), step), texts[::step])
    ax.set_xlabel(plain(name))
    ax.grid(axis="y", color=FAINT)
