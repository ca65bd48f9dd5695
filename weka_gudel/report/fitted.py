"""What gudel fit says of its model."""

from pathlib import Path

from weka_gudel.core.arrays import ratio
from weka_gudel.core.weights import UNIFORM
from weka_gudel.model.training import Estimate, Trained
from weka_gudel.report.text import (
    counted,
    harmless,
    number,
    wrapped,
)


def account_of(trained: Trained, estimate: Estimate, path: Path, run: str) -> str:
    """`run` is the command that cross-validates the same recipe."""
    model, dataset, options, training = trained
    kept, trust = len(model.combiner.weights), model.combiner.trust
    target = dataset.table.names[dataset.class_index]
    bags = f"{options.members[0]} x {options.learners[0]}"
    if len(options.learners) > 1:
        bags = f"{options.members[0]} members of each learner"
    title = [f"{dataset.name}: {counted(len(dataset.table), 'row')}", f"class {target}", bags]
    title.append(f"{options.schemes[0]} voting")
    if kept < len(training):
        title.append(f"pruned to {kept}")
    elif options.weightings[0] != UNIFORM.name:
        title.append(f"{options.weightings[0]} weights")
    lines = wrapped(", ".join(title))
    if trust:
        lines += ["", "trust  share%  learner"]
        for learner, beta, share in zip(
            options.learners, trust, ratio(trust, sum(trust)), strict=True
        ):
            lines.append(f"{beta:5.2f}  {number(share, '.0f', 100):>6}  {harmless(learner.spec)}")
    lines += [
        "",
        *wrapped(_estimated(estimate, len(dataset.table))),
        f"  {harmless(run)}",
    ]
    return "\n".join([*lines, "", f"Saved {harmless(str(path))}.", ""])


def _estimated(estimate: Estimate, all_rows: int) -> str:
    check = "This cross-validates the same recipe:"
    if not estimate.rows:
        return f"No row was left out of the bootstraps, so there is no out-of-bag error. {check}"
    cost = "" if estimate.cost is None else f", and the mean cost {number(estimate.cost, '.4f')}"
    caveat = ", and may be too low, since the voting was learned from those rows"
    rows = counted(estimate.rows, "row")
    if estimate.rows < all_rows:
        rows += " that have a label and that a voter was not trained on"
    return (
        f"The out-of-bag error is {number(estimate.error, '.2f', 100)}%{cost}, on "
        f"{rows}. That is an estimate{caveat if estimate.is_optimistic else ''}. {check}"
    )
