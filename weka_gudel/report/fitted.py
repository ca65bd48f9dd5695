"""What gudel fit and gudel explain say of a model."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from weka_gudel import shell
from weka_gudel.combiners.base import LeftOut
from weka_gudel.core.arrays import Floats, is_labelled, ratio
from weka_gudel.core.losses import Loss
from weka_gudel.core.measures import priors_of
from weka_gudel.core.metrics import PerClass, confusion
from weka_gudel.core.weights import UNIFORM
from weka_gudel.data.dataset import Dataset, missed_class
from weka_gudel.data.reading import features_of
from weka_gudel.data.table import Kind
from weka_gudel.errors import listed, quoted
from weka_gudel.learners.leafwise.inputs import has_many_labels
from weka_gudel.model.calibration import decided, loss_on
from weka_gudel.model.importance import Importance
from weka_gudel.model.model import Model
from weka_gudel.model.thresholds import without_surplus
from weka_gudel.report.glossary import OF_TRUST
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
from weka_gudel.spec.targets import target_of


class Account(NamedTuple):
    """A model that was just trained on the data set. A baseline has no rows `left_out`."""

    model: Model
    dataset: Dataset
    left_out: LeftOut | None

    @property
    def figures(self) -> dict[str, Any]:
        """What programs are told."""
        calibration, header = self.model.calibration, self.model.header
        used = {self.dataset.target, *features_of(header)}
        is_grouped = self.dataset.groups and self.model.spec.draws_groups
        return {
            "loss": calibration.out_of_bag.loss,
            "constant_loss": self._constant_loss,
            "future_loss": calibration.future_loss,
            "units": int(self.dataset.units.max()) + 1 if is_grouped else len(self.dataset.table),
            "left_out": [name for name in header.names_as_read if name not in used],
        }

    def text(self, path: Path, typed: list[str], run: str | None) -> str:
        """What people are told. `typed` is the command's words, and `run` cross-validates it."""
        model, dataset, left_out = self
        title = [
            f"{dataset.name}: {counted(len(dataset.table), 'row')}",
            f"{'class' if dataset.classes else 'target'} {dataset.target}",
            *_described(model),
        ]
        columns = _on_columns(dataset) if model.spec.is_default else []
        blocks = [wrapped(", ".join(title)), columns, _trust_table(model)]
        said = "This cross-validates it:"
        if left_out is not None:
            threshold = model.calibration.threshold
            if threshold:
                blocks.append(wrapped(_decided(model, without_surplus(left_out, dataset))))
            blocks += [wrapped(self._estimated(left_out)), *map(wrapped, self._checked())]
            blocks.append(self._on_rare_class(left_out, typed))
            said = (
                "This cross-validates the same "
                f"recipe{', without the threshold' * bool(threshold)}:"
            )
        blocks.append(wrapped(said) + command_lines(run) if run else [])
        blocks.append([f"Saved {harmless(str(path))}."])
        return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"

    @property
    def _constant_loss(self) -> float:
        labels = self.dataset.labels(table := self.dataset.table)
        labels, weights = labels[is_labelled(labels)], table.weights[is_labelled(labels)]
        priors = priors_of(labels, weights, len(self.dataset.classes))
        return loss_on(labels, weights, priors.argmax() if self.dataset.classes else priors)

    def _shown(self, loss: float | None) -> str:
        if self.dataset.classes:
            return f"error is {number(loss, '.2f', 100)}%"
        return f"RMSE is {number(loss, self.model.spec.loss.form)}"

    def _estimated(self, left_out: LeftOut) -> str:
        model, dataset, estimate = self.model, self.dataset, self.model.calibration.out_of_bag
        if estimate.loss is None:
            return "No row was left out of the bootstraps, so there is no out-of-bag error."
        measured, rows = self._shown(estimate.loss), counted(estimate.rows, "row")
        if (costs := model.costs) is not None and not model.calibration.threshold:
            matrix = _confusion(model, left_out)[:, :-1]
            cost = float((matrix * costs).sum() / matrix.sum())
            measured += f", and the mean cost {number(cost, '.4f')}"
        if estimate.rows < len(dataset.table):
            rows = f"the {rows} of {len(dataset.table):,} that have a label and were out of bag"
        if dataset.groups and model.spec.draws_groups:
            rows += f", in {counted(len(np.unique(left_out.units)), 'group')}"
        caveat = ", and may be too low, since the voting was learned from those rows"
        caveat *= model.spec.combiner().weighting.needs_accuracy
        constant = target_of(model.spec.loss).loss.constant
        return (
            f"The out-of-bag {measured}, on {rows}. That is an estimate{caveat}. For a model that "
            f"always predicts the {constant}, the {self._shown(self._constant_loss)}."
        )

    def _checked(self) -> Iterator[str]:
        wider = f"a wider {'set of labels' if self.dataset.classes else 'interval'} from --coverage"
        for one in self.model.calibration.held_out:
            if one.last_time is None:
                yield (
                    f"For new subjects of {quoted(one.column)}, the {self._shown(one.loss)}, as "
                    f"smaller models showed on {counted(one.rows, 'row')} of subjects that they "
                    f"had not seen. Rows of unknown subjects get {wider}."
                )
            else:
                yield (
                    f"On later rows the {self._shown(one.loss)}, as a smaller model showed on the "
                    f"last {one.rows:,} by {quoted(one.column)}. That is rough: if the data "
                    f"drifts, nothing is promised. Rows after the last of training get {wider}."
                )

    def _on_rare_class(self, left_out: LeftOut, typed: list[str]) -> list[str]:
        """A low error may hide that the rare class is missed."""
        missed = missed_class(left_out.labels, left_out.answers.argmax(axis=1))
        if missed is None or self.model.costs is not None:
            return []
        rare, recall = missed
        found = f"only {max(recall, 0.01):.0%}" if recall else "none"
        said = (
            f"It finds {found} of the rows of the rare class {quoted(self.dataset.classes[rare])}."
        )
        if len(self.dataset.classes) > 2:
            return wrapped(f"{said} To find more, make misses cost more with --cost-matrix.")
        command = command_lines(shell.join([*typed, "--recall", "0.8"]))
        return wrapped(f"{said} This finds about 80%, with more false alarms:") + command


def _on_columns(dataset: Dataset) -> list[str]:
    """How the default pool took each kind of column."""
    table, kinds = dataset.table, dict[str, list[str]]()
    for column in (one for one in table.columns if one.name not in (dataset.target, *table.unused)):
        if column.kind is Kind.TEXT:
            kind = "Text, by its words"
        elif column.kind is Kind.NOMINAL:
            is_many = has_many_labels(column, len(table))
            kind = "Many labels, by the target's mean for each" if is_many else "Labels"
        else:
            kind = (
                "Dates, with their calendar parts"
                if column.name in dict(table.dates)
                else "Numbers"
            )
        kinds.setdefault(kind, []).append(column.name)
    kinds |= {"Left out": list(table.unused)} if table.unused else {}
    lines = (wrapped(f"{kind}: {listed(names, 4)}.") for kind, names in kinds.items())
    return list(chain(*lines))


def _described(model: Model) -> list[str]:
    learners, sizes, rules = model.spec.learners, model.spec.sizes, model.spec.rules
    if rules is None:
        return [learners[0].spec]
    words = [
        f"{sizes[0]} x {learners[0]}",
        f"{rules.scheme}{' voting' * bool(model.header.classes)}",
    ]
    if not (learners[1:] or model.header.classes):
        words[1] = "plain mean"
    if model.spec.is_default:
        words[0] = f"the default pool of {sum(sizes)} members"
    elif len(set(sizes)) > 1:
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
        *wrapped(OF_TRUST),
    ]


def _confusion(model: Model, left_out: LeftOut) -> Floats:
    """The confusion matrix of the out-of-bag decisions, whose ties go to the first class."""
    labels, weights, shares, _ = left_out
    winners = decided(shares, model.costs)[:, None] == np.arange(shares.shape[1])
    return confusion(labels, winners, weights)


def _decided(model: Model, left_out: LeftOut) -> str:
    assert model.calibration.threshold is not None
    _, positive, share, _ = model.calibration.threshold
    support, precision, recall, _ = PerClass.of(_confusion(model, left_out))
    return (
        f"It predicts {quoted(model.header.classes[positive])} where that gets at least "
        f"{share:.3g} of the vote. Expect it to find {recall[positive]:.0%} of those rows "
        f"(recall), and to be right in {precision[positive]:.0%} of the rows that it flags "
        f"(precision). {support[positive] / support.sum():.0%} of all rows have that class."
    )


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
