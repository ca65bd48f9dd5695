"""What gudel fit and gudel explain say of a model."""

from pathlib import Path

from weka_gudel.combiners.base import LeftOut
from weka_gudel.core.arrays import Floats, ratio
from weka_gudel.core.costs import expected_costs
from weka_gudel.core.losses import Loss
from weka_gudel.core.metrics import PerClass, confusion
from weka_gudel.core.ties import first_largest
from weka_gudel.core.weights import UNIFORM
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import quoted
from weka_gudel.model.importance import Importance
from weka_gudel.model.model import Model
from weka_gudel.report.text import (
    Sheet,
    as_text,
    command_lines,
    counted,
    harmless,
    joined,
    loss_column,
    number,
    wrapped,
)


def account_of(
    model: Model, dataset: Dataset, left_out: LeftOut | None, path: Path, run: str | None
) -> str:
    """What was trained and how well it may do. `run` is a command that cross-validates it."""
    target, threshold = dataset.table.names[dataset.class_index], model.calibration.threshold
    title = [
        f"{dataset.name}: {counted(len(dataset.table), 'row')}",
        f"{'class' if dataset.classes else 'target'} {target}",
        *_described(model),
    ]
    blocks = [wrapped(", ".join(title)), _trust_table(model)]
    said = "This cross-validates it:"
    if left_out is not None:
        blocks.append(wrapped(_decided(model, left_out)) if threshold else [])
        but = ", without the threshold" if threshold else ""
        said = _estimated(model, dataset, left_out)
        said += f" This cross-validates the same recipe{but}:" * bool(run)
    blocks += [
        wrapped(said) + (command_lines(run) if run else []),
        [f"Saved {harmless(str(path))}."],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _described(model: Model) -> list[str]:
    learners, sizes, rules = model.spec.learners, model.spec.sizes, model.spec.rules
    if rules is None:
        return [learners[0].spec]
    words = [
        f"{sizes[0]} x {learners[0]}",
        f"{rules.scheme}{' voting' * bool(model.header.classes)}",
    ]
    if len(set(sizes)) > 1:
        words[0] = f"bags of {joined([*map(str, sizes)])} members"
    elif learners[1:]:
        words[0] = f"{sizes[0]} members of each learner"
    if len(model.weights) < sum(sizes):
        return [*words, f"pruned to {len(model.weights)}"]
    return words + [f"{rules.weighting} weights"] * (rules.weighting != UNIFORM.name)


def _trust_table(model: Model) -> list[str]:
    if not (trust := model.combiner.trust):
        return []
    rows = zip(model.spec.learners, trust, ratio(trust, sum(trust)), strict=True)
    return [
        "trust  share%  learner",
        *(
            f"{b:5.2f}  {number(share, '.0f', 100):>6}  {harmless(one.spec)}"
            for one, b, share in rows
        ),
    ]


def _confusion(model: Model, left_out: LeftOut) -> Floats:
    """The confusion matrix of the out-of-bag decisions, whose ties go to the first class."""
    (labels, weights, shares), costs = left_out, model.costs
    merits = shares if costs is None else -expected_costs(shares, costs)
    return confusion(labels, first_largest(merits), weights)


def _decided(model: Model, left_out: LeftOut) -> str:
    assert model.calibration.threshold is not None
    _, positive, share = model.calibration.threshold
    support, precision, recall, _ = PerClass.of(_confusion(model, left_out))
    return (
        f"It predicts {quoted(model.header.classes[positive])} where that gets at least "
        f"{share:.3g} of the vote. Expect it to find {recall[positive]:.0%} of those rows "
        f"(recall), and to be right in {precision[positive]:.0%} of the rows that it flags "
        f"(precision). {support[positive] / support.sum():.0%} of all rows have that class."
    )


def _estimated(model: Model, dataset: Dataset, left_out: LeftOut) -> str:
    if not (count := len(left_out.labels)):
        return "No row was left out of the bootstraps, so there is no out-of-bag error."
    rows = counted(count, "row")
    if count < len(dataset.table):
        rows += " that have a label and that a voter was not trained on"
    caveat = ", and may be too low, since the voting was learned from those rows"
    caveat *= model.spec.combiner().weighting.needs_accuracy
    return f"The out-of-bag {_measured(model, left_out)}, on {rows}. That is an estimate{caveat}."


def _measured(model: Model, left_out: LeftOut) -> str:
    if not model.header.classes:
        return f"RMSE is {number(model.calibration.loss, model.spec.loss.form)}"
    matrix = _confusion(model, left_out)[:, :-1]
    error = float(ratio(matrix.sum() - matrix.trace(), matrix.sum()))
    measured = f"error is {number(error, '.2f', 100)}%"
    if (costs := model.costs) is None or model.calibration.threshold:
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
    return as_text([Sheet("", rows, meaning).lines(2)])


def rise_in(loss: Loss) -> str:
    return "rise in error, in points," if loss.is_rate else f"rise in {loss.name} loss"
