"""Run the examples/uci-*.toml, or resume them, and write docs/study.md with its figures.

Usage: .venv/bin/python scripts/study.py UCI_FOLDER [RESULTS_FOLDER]
"""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import study_learned
from jinja2 import StrictUndefined, Template
from matplotlib.figure import Figure

import weka_gudel as wg
from weka_gudel.analysis import across
from weka_gudel.analysis.paired import holm
from weka_gudel.analysis.views import BagView
from weka_gudel.analysis.within import SIGNIFICANCE
from weka_gudel.core.arrays import Floats
from weka_gudel.experiment.results import Results, study_of
from weka_gudel.report.comparisons import p_value
from weka_gudel.report.figures.catalogue import CHARTS
from weka_gudel.report.figures.style import FAINT, INK
from weka_gudel.report.text import number
from weka_gudel.store.rows import or_none

ROOT = Path(__file__).resolve().parent.parent
BAGS = list(product(("J48", "NaiveBayes"), (10, 50)))
MOVERS = ("member_loss", "good_diversity", "bad_diversity")


class Way(NamedTuple):
    scheme: str
    weighting: str = "uniform"
    ties: str = "split"


class Contrast(NamedTuple):
    """`term` under `way`, less that under `base`. The claim is that its sign is `claimed`."""

    way: Way
    base: Way
    term: str = "loss"
    claimed: int = -1


DEMOCRATIC, PROBABILISTIC = Way("democratic"), Way("probabilistic")
WELL_TIED = Way("democratic", ties="probability")
WEIGHTED = Way("probabilistic", "accuracy")
CONTRASTS = {
    "probabilistic": Contrast(PROBABILISTIC, DEMOCRATIC),
    "only ties broken by probability": Contrast(WELL_TIED, DEMOCRATIC),
    "probabilistic, beyond ties": Contrast(PROBABILISTIC, WELL_TIED),
    "quadratic": Contrast(Way("quadratic"), DEMOCRATIC),
    "exponential": Contrast(Way("exponential"), DEMOCRATIC),
    "weighted member loss": Contrast(WEIGHTED, PROBABILISTIC, "member_loss"),
    "weighted D_F": Contrast(WEIGHTED, PROBABILISTIC, "diversity_when_wrong"),
    "accuracy weights": Contrast(WEIGHTED, PROBABILISTIC),
    "accuracy weights, democratic": Contrast(Way("democratic", "accuracy"), DEMOCRATIC),
    "best member alone": Contrast(Way("probabilistic", "best"), PROBABILISTIC, claimed=1),
    "aristocratic": Contrast(Way("aristocratic"), DEMOCRATIC),
    "aristocratic, ties by probability": Contrast(
        Way("aristocratic", ties="probability"), WELL_TIED
    ),
}


class Finding(NamedTuple):
    """One contrast for one bag, in points. `means` are the mean changes of all the terms."""

    bag: str
    tally: str
    effect: float
    low: float
    high: float
    p_holm: float
    verdict: str
    means: dict[str, float]


def terms_of(results: Results, learner: str, members: int, way: Way) -> dict[str, Floats]:
    which = {"weighting": way.weighting, "ties": way.ties, "dataset": None}
    view = BagView.of(study_of(results), learner=learner, members=members, **which)
    index = view.schemes.index(way.scheme)
    return {name: values[:, index] for name, values in view.terms("beliefs").items()}


def findings(
    results: Results, contrast: Contrast, bags: list[tuple[str, int]]
) -> Iterator[Finding]:
    """One for each bag. They are one family for Holm's correction."""
    changes = []
    for bag in bags:
        way, base = (terms_of(results, *bag, side) for side in (contrast.way, contrast.base))
        changes.append({name: 100 * (way[name] - base[name]).round(across.DIGITS) for name in way})
    tested = [change[contrast.term][~np.isnan(change[contrast.term])] for change in changes]
    adjusted = holm(np.array([across.wilcoxon(own) for own in tested]))
    for (learner, members), change, own, p in zip(bags, changes, tested, adjusted, strict=True):
        effect, low, high = across.hodges_lehmann(own)
        direction = "holds" if effect * contrast.claimed > 0 else "reversed"
        verdict = direction if p < SIGNIFICANCE else "not shown"
        tally = f"{(own < 0).sum()}/{(own == 0).sum()}/{(own > 0).sum()}"
        means = {name: float(np.nanmean(values)) for name, values in change.items()}
        yield Finding(f"{members} × {learner}", tally, effect, low, high, p, verdict, means)


def with_sign(value: float, digits: int) -> str:
    return number(value, f"+.{digits}f").replace("-", "−")


def table(found: list[Finding], movers: bool = True, digits: int = 2) -> str:
    signed = partial(with_sign, digits=digits)
    head = ["bag", "lower/equal/higher", "effect (95% interval)", "Holm's p", "verdict"]
    head += ["mean change = members − good + bad"] if movers else []
    rows = [head, ["---"] * len(head)]
    for own in found:
        interval = f"{signed(own.effect)} ({signed(own.low)} to {signed(own.high)})"
        parts = (signed(own.means[name]) for name in ("loss", *MOVERS))
        moved = ["{} = {} − ({}) + ({})".format(*parts)] if movers else []
        rows.append(
            [own.bag, own.tally, interval, p_value(or_none(own.p_holm)), own.verdict, *moved]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def draw_effects(found: dict[str, list[Finding]], target: Path) -> None:
    names = ["probabilistic", "only ties broken by probability", "quadratic", "exponential"]
    names.append("accuracy weights")
    figure = Figure((7.5, 3.6), layout="constrained")
    for ax, first in zip(figure.subplots(1, 2, sharey=True), (0, 2), strict=True):
        for offset, marker, colour in ((0, "o", "#0072b2"), (1, "s", "#d55e00")):
            rows = [found[name][first + offset] for name in names]
            effect, low, high = np.array([(row.effect, row.low, row.high) for row in rows]).T
            places = np.arange(len(names)) + 0.3 * offset - 0.15
            label = f"{BAGS[first + offset][1]} members"
            ax.errorbar(
                effect,
                places,
                xerr=[effect - low, high - effect],
                fmt=marker,
                color=colour,
                label=label,
            )
        ax.axvline(0, color=INK, linewidth=1)
        ax.set_yticks(range(len(names)), [name.replace(" by", "\nby") for name in names])
        ax.set_ylim(len(names) - 0.5, -0.5)
        ax.set_title(BAGS[first][0], fontsize=10)
        ax.set_xlabel("change in error, points")
        ax.locator_params(axis="x", nbins=5)
        ax.grid(axis="x", color=FAINT)
        ax.spines[["top", "right"]].set_visible(False)
    figure.legend(
        *ax.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
    )
    figure.savefig(target, dpi=130)


def main(data: str, out: str = str(ROOT / "examples/results")) -> None:
    results, with_confidence = (
        wg.run(data, config=ROOT / f"examples/{name}.toml", out=Path(out, name))
        for name in ("uci-study", "uci-confidence")
    )
    pools = list(study_learned.search(data, Path(out, "uci-search")))
    ways = study_learned.ways(data, Path(out, "uci-learned"))
    write_page(results, with_confidence, pools=pools, ways=ways)


def write_page(results: Results, with_confidence: Results, **learned: object) -> None:
    found = {name: list(findings(results, contrast, BAGS)) for name, contrast in CONTRASTS.items()}
    confidence = Contrast(Way("confidence"), PROBABILISTIC)
    found["confidence"] = list(findings(with_confidence, confidence, BAGS[:2]))
    draw_effects(found, ROOT / "docs/images/study-effects.png")
    view = BagView.of(study_of(results), learner="J48", members=10)
    for name in ("fixes_and_breaks", "decomposition", "critical_difference"):
        figure = Figure(CHARTS[name].size(view), layout="constrained")
        CHARTS[name].draw(view, figure.add_subplot())
        figure.savefig(ROOT / f"docs/images/study-{name}.png", dpi=110)
    text = (ROOT / "scripts/study.md.jinja").read_text("utf-8")
    page = Template(text, undefined=StrictUndefined, keep_trailing_newline=True).render(
        found=found,
        table=table,
        manifest=study_of(results).manifest,
        p_value=p_value,
        signed=with_sign,
        **learned,
    )
    (ROOT / "docs/study.md").write_text(page, "utf-8")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
