"""One family of tests: several contenders against a control, on the data sets that all have."""

from collections.abc import Iterator
from functools import cached_property
from math import isnan

import numpy as np

from weka_gudel.analysis import across
from weka_gudel.analysis.contenders import Contender, Identity
from weka_gudel.analysis.paired import holm
from weka_gudel.analysis.within import SIGNIFICANCE, Verdict, differ
from weka_gudel.store.arff import Row
from weka_gudel.store.study import or_none

COLUMNS = (
    *Identity._fields,
    *("control", "mean_loss", "mean_rank", "wins", "draws", "losses"),
    *("effect", "effect_low", "effect_high", "p", "p_holm", "friedman_p"),
)
DATASET_COLUMNS = ("dataset", *Identity._fields, "control", "loss", "effect", "test", "p", "mark")
BETTER, WORSE = "v", "*"


class Family:
    """`contenders` begin with the control."""

    def __init__(self, title: str, contenders: list[Contender]) -> None:
        self.title, self.contenders, self.control = title, contenders, contenders[0]
        known = dict.fromkeys(name for contender in contenders for name in contender.scores)
        self.datasets = [
            name
            for name in known
            if all(name in c.scores and not isnan(c.scores[name].loss) for c in contenders)
        ]
        self.left_out = [name for name in known if name not in self.datasets]
        self.losses = np.array(
            [[c.scores[name].loss for c in contenders] for name in self.datasets]
        )

    @property
    def names(self) -> list[str]:
        return [contender.name for contender in self.contenders]

    @cached_property
    def friedman_p(self) -> float:
        return across.friedman(self.losses)

    @cached_property
    def rows(self) -> list[Row]:
        """A row for each contender. Effects are its loss less the control's."""
        differences = (self.losses - self.losses[:, :1]).round(across.DIGITS).T
        p = np.array([across.wilcoxon(own) for own in differences])
        p_holm = [np.nan, *holm(p[1:])]
        ranks = across.mean_ranks(self.losses)
        rows: list[Row] = []
        for index, (contender, own) in enumerate(zip(self.contenders, differences, strict=True)):
            tally = (int((own < 0).sum()), int((own == 0).sum()), int((own > 0).sum()))
            tests = map(or_none, (*across.hodges_lehmann(own), p[index], p_holm[index]))
            against_control = (*tally, *tests) if index else (None,) * 8
            cells = (
                *contender.identity,
                *(self.control.name, float(self.losses[:, index].mean()), float(ranks[index])),
                *against_control,
                or_none(self.friedman_p),
            )
            rows.append(dict(zip(COLUMNS, cells, strict=True)))
        return rows

    @cached_property
    def verdicts(self) -> dict[tuple[str, int], Verdict | None]:
        """Each contender's test against the control within each data set."""
        return {
            (name, index): differ(contender.scores[name], self.control.scores[name])
            for name in self.datasets
            for index, contender in enumerate(self.contenders)
            if index
        }

    def mark(self, dataset: str, index: int) -> str:
        """Weka's mark: v for significantly better than the control, * for worse."""
        verdict = self.verdicts.get((dataset, index))
        if verdict is None or verdict.p > SIGNIFICANCE:
            return ""
        # Weka averages folds, where the summary pools their rows.
        change = self.contenders[index].scores[dataset].losses - self.control.scores[dataset].losses
        return BETTER if np.nanmean(change) < 0 else WORSE

    def dataset_rows(self) -> Iterator[Row]:
        for name, losses in zip(self.datasets, self.losses.tolist(), strict=True):
            for index, contender in enumerate(self.contenders):
                effect = losses[index] - losses[0] if index else None
                test, p = self.verdicts.get((name, index)) or (None, None)
                cells = (name, *contender.identity, self.control.name, losses[index], effect)
                mark = self.mark(name, index) or None
                yield dict(zip(DATASET_COLUMNS, (*cells, test, p, mark), strict=True))
