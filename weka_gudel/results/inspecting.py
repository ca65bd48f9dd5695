"""A result taken apart: by class, by member and by row."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from weka_gudel.combiners.base import Combiner
from weka_gudel.combiners.fit import Fit, Outputs
from weka_gudel.core.arrays import Floats, Ints, is_labelled, normalised, ratio
from weka_gudel.core.losses import Loss
from weka_gudel.core.metrics import PerClass
from weka_gudel.core.schemes import ballots_of
from weka_gudel.core.terms import parts_won
from weka_gudel.errors import InputError, listed, log
from weka_gudel.results.kept import KeptFits
from weka_gudel.results.rows import KEYS
from weka_gudel.results.study import Result, Study, check_classes
from weka_gudel.spec.manifest import DatasetEntry
from weka_gudel.store.fits import Fits
from weka_gudel.store.records import FoldRecord, unpacked

_OF_ROWS = ("run", "fold", "row", "line", "weight", "label", "predicted", "wrong", "members_wrong")
_OF_NUMBERS = (*_OF_ROWS[:5], "true", "predicted", "error")
CONTRIBUTIONS = ("error", "weight", "agreement", "loss_change")


class Inspector:
    """Each table has the summary's keys first."""

    def __init__(self, study: Study, fits: Fits) -> None:
        self._study, self._manifest = study, study.manifest
        self._kept = KeptFits(study.manifest, fits)

    def confusions(self, results: list[Result]) -> pd.DataFrame:
        def cells(result: Result) -> dict[str, Any]:
            predicted, matrix = result.confusion()
            return {
                "true": np.repeat(result.dataset.classes, len(predicted)),
                "predicted": predicted * len(matrix),
                "weight": matrix.ravel(),
            }

        return self._joined(
            ((result, cells(result)) for result in results), ("true", "predicted", "weight")
        )

    def per_class(self, results: list[Result]) -> pd.DataFrame:
        check_classes(self._manifest.loss)
        parts = (
            (r, {"class": r.dataset.classes, **PerClass.of(r.confusions.sum(0))._asdict()})
            for r in results
        )
        return self._joined(parts, ("class", *PerClass._fields))

    def per_member(self, results: list[Result]) -> pd.DataFrame:
        """A member is a place in the bag, which another model holds on each fold."""
        check_classes(self._manifest.loss)
        votes = [result for result in results if result.key.voting]
        if results and not votes:
            raise InputError("A baseline has no members. Name a scheme.")
        absent = [custom for custom in self._manifest.options.customs if not custom.is_at_hand]
        usable = [r for r in votes if set(self._manifest.span.customs_in(r.key)).isdisjoint(absent)]
        if len(usable) < len(votes):
            notice = f"Your code must be given again to score, so left out: {listed(absent)}."
            if not usable:
                raise InputError(notice)
            log.warning("%s", notice)
        return self._joined(((r, self._of_members(r)) for r in usable), ("member", *CONTRIBUTIONS))

    def instances(self, results: list[Result]) -> pd.DataFrame:
        """`members_wrong` is undefined for a baseline, and where the fit was not kept."""
        parts = ((r, self._of_rows(r, record)) for r in results for record in r.records)
        columns = _OF_NUMBERS if self._manifest.loss.is_for_numbers else _OF_ROWS
        return self._joined(parts, columns).astype({"line": "Int64"})

    def hardest_rows(self, results: list[Result]) -> pd.DataFrame:
        """Means over the runs, with those rows first that most members miss, or that err most."""

        has_numbers = self._manifest.loss.is_for_numbers
        means = {"line": "first", "label": "first", "wrong": "mean", "members_wrong": "mean"}
        if has_numbers:
            means = {"line": "first", "true": "first", "predicted": "mean", "error": "mean"}

        def ranked(result: Result) -> dict[str, Any]:
            rows = self.instances([result]).dropna(subset="true" if has_numbers else "label")
            if result.key.voting and not has_numbers and rows["members_wrong"].isna().all():
                raise self._kept.missing(result.records[0].id)
            order = ["error"] if has_numbers else ["members_wrong", "wrong"]
            by_row = rows.groupby("row", as_index=False).agg(means)
            by_row = by_row.sort_values(order, key=abs, ascending=False, kind="stable")
            return {str(name): column.array for name, column in by_row.items()}

        return self._joined(((result, ranked(result)) for result in results), ("row", *means))

    def _of_members(self, result: Result) -> dict[str, Any]:
        key, loss = result.key, self._manifest.loss_on(result.dataset.name)
        size = key.members or max(record.size or 0 for record in result.records)
        totals = np.zeros((size, 1 + len(CONTRIBUTIONS)))
        for record in result.records:
            sums = contributions(*self._kept.of(result, record), loss)
            totals[: len(sums)] += sums
        means = ratio(totals[:, 1:], totals[:, :1])
        return {"member": np.arange(1, size + 1), **dict(zip(CONTRIBUTIONS, means.T, strict=True))}

    def _of_rows(self, result: Result, record: FoldRecord) -> dict[str, Any]:
        test = record.test
        columns = {
            "row": test.rows,
            "line": _lines(result.dataset, test.rows),
            "weight": test.weights,
        }
        if test.classes:
            columns |= self._of_labels(result, record)
        else:
            numbers = result.predicted(record)
            columns |= {"true": test.labels, "predicted": numbers, "error": numbers - test.labels}
        by_row = {name: column[test.rows.argsort()] for name, column in columns.items()}
        return {"run": record.id.run, "fold": record.id.fold, **by_row}

    def _of_labels(self, result: Result, record: FoldRecord) -> dict[str, Any]:
        test, names = record.test, np.array([*record.test.classes, None], object)
        winners = unpacked(record.scores[result.key].winners, len(test.classes))
        wrong = 1 - parts_won(winners)[np.arange(len(winners)), test.labels]
        missed = np.full(len(wrong), np.nan)
        if result.key.voting and (fit := self._kept.find(record.id, result.key)):
            missed = members_wrong(fit.outputs.proba, test.labels)
        columns = (
            names[test.labels],
            names[np.where(winners.any(axis=1), winners.argmax(axis=1), -1)],
            *(np.where(test.labels < 0, np.nan, share) for share in (wrong, missed)),
        )
        return dict(zip(_OF_ROWS[5:], columns, strict=True))

    def _joined(
        self, parts: Iterable[tuple[Result, dict[str, Any]]], columns: tuple[str, ...]
    ) -> pd.DataFrame:
        frames = [
            pd.DataFrame(result.cells | cells | self._study.swept(result.key)).astype(
                {"members": "Int64"}
            )
            for result, cells in parts
        ]
        if not frames:
            return pd.DataFrame(columns=[*KEYS, *columns])
        return pd.concat(frames, ignore_index=True)


def _lines(entry: DatasetEntry, rows: Any) -> Any:
    if not entry.lines:
        return np.full(len(rows), np.nan)
    starts, lines = np.transpose(entry.lines)
    last = starts.searchsorted(rows, "right") - 1
    return lines[last] + rows - starts[last]


def contributions(fit: Fit, combiner: Combiner, loss: Loss) -> Floats:
    """For each member, the test rows' weight and then the weighted sums of `CONTRIBUTIONS`."""
    fitted, outputs, test = combiner.fit(fit.training), fit.outputs, fit.outputs.test
    row_weights, size = test.weights * is_labelled(test.labels), len(outputs.proba)

    def loss_on(outputs: Outputs) -> float:
        return float(loss.terms(*fitted.predict(outputs), ["votes"])["votes"]["loss"] @ row_weights)

    def loss_without(member: int) -> float:
        """It abstains. The others keep their weights, and what was learned stays as it is."""
        if fitted.kept.tolist() == [member]:
            return np.nan
        return loss_on(outputs.abstaining((np.arange(size) == member)[:, None]))

    # A bag's members share its part of any trust.
    weights = normalised(
        fitted.learned.weights_of(size) if fitted.bags is not None else fitted.weights
    )
    ballots, won = ballots_of(outputs.proba), parts_won(fitted.predict(outputs).vote.winners)
    return np.column_stack(
        [
            np.full(size, row_weights.sum()),
            ~ballots[:, np.arange(len(test.labels)), test.labels] @ row_weights,
            weights * row_weights.sum(),
            (ballots * won).sum(axis=2) @ row_weights,
            np.array([loss_without(member) for member in range(size)]) - loss_on(outputs),
        ]
    )


def members_wrong(proba: Floats, labels: Ints) -> Floats:
    """The share of the members whose most probable class is not the row's."""
    return np.asarray(1 - ballots_of(proba)[:, np.arange(len(labels)), labels].mean(axis=0))
