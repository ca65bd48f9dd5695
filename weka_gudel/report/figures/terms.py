"""Figures of the decomposition, on the view's basis."""

from typing import TYPE_CHECKING

import numpy as np

from weka_gudel.core.diversity import independent_error as binomial_error
from weka_gudel.report.figures.style import (
    FAINT,
    INK,
    finish,
    label_of,
    legend_below,
    legend_columns,
    marks,
    waterfall,
)
from weka_gudel.report.text import counted
from weka_gudel.stats.views import BagView

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def decomposition(view: BagView, ax: "Axes") -> None:
    """A waterfall for each scheme, from member loss down to the ensemble's loss."""
    loss = view.loss
    terms = {
        name: loss.scale * values.mean(axis=0) for name, values in view.terms(view.basis).items()
    }
    steps = {
        "member loss": terms["member_loss"],
        "less good diversity": -terms["good_diversity"],
        "plus bad diversity": terms["bad_diversity"],
    }
    waterfall(ax, [label_of(scheme, view) for scheme in view.schemes], steps, loss.form)
    ax.set_xlabel(unit_of(view))
    finish(ax, view, _basis(view))


def diversity_plane(view: BagView, ax: "Axes") -> None:
    terms = view.terms(view.basis)
    right, wrong = terms["diversity_when_right"], terms["diversity_when_wrong"]
    for index, scheme in enumerate(view.schemes):
        look = marks(scheme, view, 9 if len(view.datasets) == 1 else 6)
        ax.plot(
            right[:, index],
            wrong[:, index],
            linestyle="",
            label=label_of(scheme, view),
            clip_on=False,
            **look,
        )
    ax.margins(0.1)
    ax.locator_params(nbins=5)
    ax.ticklabel_format(useOffset=False)
    ax.set_xlabel("D_T, diversity where the ensemble is right")
    ax.set_ylabel("D_F, where it is wrong")
    ax.grid(color=FAINT)
    legend_below(ax, legend_columns(view.schemes, 3))
    undefined = int(np.isnan(right + wrong).sum())
    note = f" Undefined, and not shown: {counted(undefined, 'point')}." if undefined else ""
    finish(ax, view, _basis(view) + note)


def curves(view: BagView, ax: "Axes") -> None:
    sizes, handles = np.arange(1, view.size + 1), []
    scale = view.loss.scale
    gap = max(1, view.size // 10)
    for index, scheme in enumerate(view.curves):
        terms = view.curve(scheme, view.basis)
        # Staggered markers keep lines that coincide apart.
        look = marks(scheme, view, 6)
        look.update(markevery=(index % gap, gap), linewidth=1.2)
        handles += ax.plot(sizes, scale * terms["loss"], label=label_of(scheme, view), **look)
        ax.plot(sizes, scale * terms["diversity"], linestyle=":", **look)
    handles += ax.plot([], [], color="#777777", label="loss")
    handles += ax.plot([], [], color="#777777", linestyle=":", label="diversity")
    ax.locator_params(axis="x", integer=True)
    ax.set_xlabel("members in the bag")
    ax.set_ylabel(unit_of(view))
    ax.grid(axis="y", color=FAINT)
    legend_below(ax, legend_columns(view.schemes, 4), handles=handles)
    finish(ax, view, _basis(view))


def independent_error(view: BagView, ax: "Axes") -> None:
    """Democratic vote shares make the member loss the members' plain error."""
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
    finish(ax, view)


def unit_of(view: BagView) -> str:
    unit = "% of rows" if view.loss.is_rate else f"{view.loss.name} loss"
    unit = "squared loss / variance" if view.is_relative else unit
    return f"mean {unit}" if len(view.datasets) > 1 else unit


def _basis(view: BagView) -> str:
    return f"Basis {view.basis}." if view.loss.has_schemes else ""
