"""Run the examples/uci-*.toml, or resume them, and write docs/study.md with its figures.

Usage: .venv/bin/python scripts/study.py UCI_FOLDER [RESULTS_FOLDER]
"""

import json
import sys
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import study_learned
from jinja2 import StrictUndefined, Template
from matplotlib import pyplot
from matplotlib.figure import Figure

import weka_gudel as wg

INK, FAINT, SIGNIFICANCE = "#222222", "#dddddd", 0.05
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
    means: dict[Any, float]


def rows_of(frame: pd.DataFrame, bag: tuple[str, int], way: Way) -> pd.DataFrame:
    wanted = {"learner": bag[0], "members": bag[1], **way._asdict()}
    return frame[(frame[list(wanted)] == pd.Series(wanted)).all(axis="columns")]


def name_of(bag: tuple[str, int], way: Way, rules: int) -> str:
    """As `wg.compare` takes it for a control among all results."""
    parts = [way.scheme, f"{bag[1]} x {bag[0]}"]
    parts += [] if way.weighting == "uniform" else [f"{way.weighting} weights"]
    return ", ".join(parts + ([f"ties {way.ties}"] if rules > 1 else []))


def findings(
    results: wg.Results, contrast: Contrast, bags: list[tuple[str, int]]
) -> Iterator[Finding]:
    """One for each bag. They are one family for Holm's correction."""
    summary, metric = results.summary, None if contrast.term == "loss" else contrast.term
    tests: list[Any] = []
    for bag in bags:
        control = name_of(bag, contrast.base, summary["ties"].nunique())
        compared = wg.compare(results, all=True, control=control, metric=metric)
        tests.append(rows_of(compared, bag, contrast.way).iloc[0])
    for bag, test, p in zip(bags, tests, holm([test["p"] for test in tests]), strict=True):
        effect, low, high = (100 * test[name] for name in ("effect", "effect_low", "effect_high"))
        direction = "holds" if effect * contrast.claimed > 0 else "reversed"
        verdict = direction if p < SIGNIFICANCE else "not shown"
        tally = f"{test['wins']}/{test['draws']}/{test['losses']}"
        way, base = (rows_of(summary, bag, side)[["loss", *MOVERS]] for side in contrast[:2])
        means = (100 * (way.mean() - base.mean())).to_dict()
        yield Finding(f"{bag[1]} × {bag[0]}", tally, effect, low, high, p, verdict, means)


def holm(p_values: list[float]) -> list[float]:
    rising = pd.Series(p_values).sort_values()
    return list((rising * range(len(rising), 0, -1)).cummax().clip(upper=1).sort_index())


def p_value(p: float) -> str:
    return "-" if np.isnan(p) else format(p, ".3f" if p >= 0.001 else ".0e")


def with_sign(value: float, digits: int) -> str:
    shown = f"{value:+.{digits}f}"
    return shown[1:] if float(shown) == 0 else shown.replace("-", "−")


def table(found: list[Finding], movers: bool = True, digits: int = 2) -> str:
    signed = partial(with_sign, digits=digits)
    head = ["bag", "lower/equal/higher", "effect (95% interval)", "Holm's p", "verdict"]
    head += ["loss, members, good, bad"] if movers else []
    rows = [head]
    for item in found:
        interval = f"{signed(item.effect)} ({signed(item.low)} to {signed(item.high)})"
        parts = (signed(item.means[name]) for name in ("loss", *MOVERS))
        moved = [", ".join(parts)] if movers else []
        rows.append([item.bag, item.tally, interval, p_value(item.p_holm), item.verdict, *moved])
    first, *rest = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([first, "|---" * len(head) + "|", *rest])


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


def bounds(data: str, out: str) -> dict[str, Any]:
    """For each bound, the results that have it: their error, and the bound."""
    config, folder = ROOT / "examples/uci-bounds.toml", Path(out, "uci-bounds")
    summary = wg.run(data, config=config, out=folder, report=False).summary
    found = {name: summary[["loss", name]].dropna() for name in ("tandem_bound", "c_bound")}
    return {name: rows.set_axis(["error", "bound"], axis=1) for name, rows in found.items()}


def main(data: str, out: str = str(ROOT / "examples/results")) -> None:
    results, with_confidence = (
        wg.run(data, config=ROOT / f"examples/{name}.toml", out=Path(out, name), basis="beliefs")
        for name in ("uci-study", "uci-confidence")
    )
    ways = study_learned.ways(data, Path(out, "uci-learned"))
    manifest = json.loads(Path(out, "uci-study", "manifest.json").read_bytes())
    write_page(results, with_confidence, manifest=manifest, ways=ways, bounds=bounds(data, out))


def write_page(results: wg.Results, with_confidence: wg.Results, **others: object) -> None:
    found = {name: list(findings(results, contrast, BAGS)) for name, contrast in CONTRASTS.items()}
    confidence = Contrast(Way("confidence"), PROBABILISTIC)
    found["confidence"] = list(findings(with_confidence, confidence, BAGS[:2]))
    draw_effects(found, ROOT / "docs/images/study-effects.png")
    for name in ("fixes_and_breaks", "decomposition", "critical_difference"):
        getattr(wg.plot, name)(results, learner="J48", members=10)
        pyplot.savefig(ROOT / f"docs/images/study-{name}.png", dpi=130)
        pyplot.close()
    text = (ROOT / "scripts/study.md.jinja").read_text("utf-8")
    page = Template(text, undefined=StrictUndefined, keep_trailing_newline=True).render(
        found=found,
        table=table,
        p_value=p_value,
        signed=with_sign,
        **others,
    )
    (ROOT / "docs/study.md").write_text(page, "utf-8")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
