"""The sum that makes `bvd` of a study whose runs are trials."""

from weka_gudel.combiners.fit import Fit
from weka_gudel.core.bias_variance import MemberTotals
from weka_gudel.spec.keys import FoldId
from weka_gudel.spec.manifest import Manifest
from weka_gudel.store.records import Totals


class TrialTotals:
    """Fits may come in any order. They are added in their own, so threads change no digit."""

    def __init__(self, manifest: Manifest) -> None:
        self._request = manifest.span
        self._waiting: dict[FoldId, Fit] = {}
        self._running: dict[FoldId, MemberTotals] = {}

    def add(self, fold: FoldId, fit: Fit) -> tuple[FoldId, Totals] | None:
        """Once a bag's trials are all in, its last one and the totals."""
        if not self._request.is_bvd:
            return None
        last = fold._replace(run=self._request.runs)
        totals = self._running.setdefault(last, MemberTotals(self._request.loss))
        self._waiting[fold] = fit
        while (due := self._waiting.pop(fold._replace(run=totals.trials + 1), None)) is not None:
            totals.add(due.outputs.test.predictions(due.outputs.proba))
        if totals.trials < last.run:
            return None
        del self._running[last]
        return last, Totals(totals.bias, totals.member_loss)
