"""What gudel fit and gudel explain say of a model."""

from pathlib import Path

from weka_gudel.core.arrays import ratio
from weka_gudel.core.losses import Loss
from weka_gudel.core.metrics import PerClass
from weka_gudel.core.weights import UNIFORM
from weka_gudel.errors import quoted
from weka_gudel.model.decisions import Calibrated
from weka_gudel.model.importance import Importance
from weka_gudel.model.training import Trained
from weka_gudel.report.text import (
    command_lines,
    counted,
    folded,
    harmless,
    loss_column,
    number,
    wrapped,
)


def account_of(trained: Trained, final: Calibrated, path: Path, run: str) -> str:
    """`run` is the command that cross-validates the same recipe."""
    model, dataset, options, training, _ = trained
    kept, trust = len(model.combiner.weights), model.combiner.trust
    target = dataset.table.names[dataset.class_index]
    title = [
        f"{dataset.name}: {counted(len(dataset.table), 'row')}",
        f"{'class' if dataset.classes else 'target'} {target}",
    ]
    ending = [*command_lines(run), "", f"Saved {harmless(str(path))}.", ""]
    if options.baselines:
        lines = wrapped(", ".join([*title, options.baselines[0].spec]))
        return "\n".join([*lines, "", "This cross-validates it:", *ending])
    bags = f"{options.members[0]} x {options.learners[0]}"
    if len(options.learners) > 1:
        bags = f"{options.members[0]} members of each learner"
    title += [bags, f"{options.schemes[0]}{' voting' * bool(dataset.classes)}"]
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
        *([*wrapped(_decided(final, dataset.classes)), ""] if final.threshold else []),
        *wrapped(_estimated(trained, final)),
    ]
    return "\n".join([*lines, *ending])


def _decided(final: Calibrated, classes: tuple[str, ...]) -> str:
    assert final.threshold is not None
    _, positive, share = final.threshold
    support, precision, recall, _ = PerClass.of(final.confusion)
    return (
        f"It predicts {quoted(classes[positive])} where that gets at least {share:.3g} of the "
        f"vote. Expect it to find {recall[positive]:.0%} of those rows (recall), and to be right "
        f"in {precision[positive]:.0%} of the rows that it flags (precision). "
        f"{support[positive] / support.sum():.0%} of all rows have that class."
    )


def _estimated(trained: Trained, final: Calibrated) -> str:
    but = ", without the threshold" if final.threshold else ""
    check = f"This cross-validates the same recipe{but}:"
    if not (count := len(final.left_out.labels)):
        return f"No row was left out of the bootstraps, so there is no out-of-bag error. {check}"
    combiner, measured = trained.model.combiner.combiner, _measured(trained, final)
    rows = counted(count, "row")
    if count < len(trained.dataset.table):
        rows += " that have a label and that a voter was not trained on"
    caveat = ", and may be too low, since the voting was learned from those rows"
    caveat *= combiner.weighting.needs_accuracy
    return f"The out-of-bag {measured}, on {rows}. That is an estimate{caveat}. {check}"


def _measured(trained: Trained, final: Calibrated) -> str:
    if not trained.dataset.classes:
        return f"RMSE is {number(final.notes['loss'], trained.options.loss.form)}"
    matrix, costs = final.confusion[:, :-1], trained.model.combiner.combiner.decision.costs
    error = float(ratio(matrix.sum() - matrix.trace(), matrix.sum()))
    measured = f"error is {number(error, '.2f', 100)}%"
    if costs is None or final.threshold:
        return measured
    cost = float(ratio((matrix * costs).sum(), matrix.sum()))
    return f"{measured}, and the mean cost {number(cost, '.4f')}"


def importance_table(found: list[Importance], loss: Loss) -> str:
    shown = loss_column(loss)
    rows = [["column", "importance", "95% interval"]]
    rows += [
        [row.column, shown.shown(row.importance), shown.between(row.low, row.high)] for row in found
    ]
    meaning = (
        f"Importance is the {rise_in(loss)} when the column's values are shuffled among the rows. "
        "Columns that carry the same information hide each other's importance."
    )
    return "\n".join([*folded(rows, 2), "", *wrapped(meaning), ""])


def rise_in(loss: Loss) -> str:
    return "rise in error, in points," if loss.is_rate else f"rise in {loss.name} loss"
