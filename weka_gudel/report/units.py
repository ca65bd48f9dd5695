"""A verdict's figures in words. Squared loss is given as RMSE, and logarithms as percentages."""

from math import exp, isnan

from weka_gudel.core.losses import Loss
from weka_gudel.report.text import lead_column, number
from weka_gudel.stats.comparison import Method
from weka_gudel.stats.contrasts import Contrast
from weka_gudel.stats.verdict import Ranking


class Units:
    def __init__(self, ranking: Ranking) -> None:
        self._family, self._measure = ranking.family, ranking.family.measure
        self._column, self._is_one = lead_column(self._measure), len(ranking.datasets) == 1
        if self._measure.is_rate and self._is_one and self._family.value(ranking.use) >= 0.05:
            self._column = self._column._replace(form=".1f")
        elif self._column.form.endswith("g"):
            self._column = self._column._replace(form="#.4g")
        self._base = (ranking.constant or ranking.candidates[0]).method

    @property
    def heading(self) -> str:
        return self._column.heading + ("%" if self._family.are_logs else "")

    @property
    def meaning(self) -> str:
        """A sentence that explains the figures, where their heading is not enough."""
        count = len(self._family.datasets)
        if self._family.are_logs:
            base = "that of predicting the mean" if self._base.is_constant else "the best one"
            return (
                f"{self.heading} is the {self._noun} as a percentage of {base}, as a geometric "
                f"mean over {count} data sets."
            )
        return "" if self._is_one else f"Figures are means over {count} data sets."

    def figure(self, method: Method) -> str:
        value = self._family.value(method)
        if self._family.are_logs:
            return number(100 + self._percent(value - self._family.value(self._base)), ".1f")
        return self._column.shown(value)

    def value(self, method: Method) -> str:
        if self._measure.is_rate:
            return f"{self.figure(method)}% error"
        if self._family.are_logs:
            base = "the mean's" if self._base.is_constant else "the best"
            return f"{self.figure(method)}% of {base} {self._noun}"
        return f"{self._noun} {self.figure(method)}"

    def term(self, value: float) -> str:
        return self._column.shown(value)

    def behind(self, contrast: Contrast) -> str:
        """How much worse than its control, for a table."""
        gap, interval = self._gap(contrast, self._family.sign, "+")
        return f"{gap}{'%' * self._family.are_logs}{interval}"

    def gap(self, contrast: Contrast) -> str:
        """The size of the difference, for a sentence."""
        gap, interval = self._gap(contrast, -1 if contrast.change < 0 else 1, "")
        unit = "%" if self._family.are_logs else " points" * self._measure.is_rate
        return f"{gap}{unit}{interval}"

    def figures(self, contrast: Contrast, direction: int) -> list[float]:
        """The difference and the ends of its interval, as they are shown."""
        changes = contrast.typical, contrast.low, contrast.high
        return [direction * self._converted(change, contrast) for change in changes]

    @property
    def _noun(self) -> str:
        is_loss = isinstance(self._measure, Loss) and self._column.heading in ("brier", "log")
        return self._column.heading + " loss" * is_loss

    def _gap(self, contrast: Contrast, direction: int, sign: str) -> tuple[str, str]:
        gap, *ends = self.figures(contrast, direction)
        form = ".1f" if self._family.are_logs else self._column.form
        if contrast.is_real and form == ".1f" and min(map(abs, ends)) < 0.05:
            form = ".2f"  # Or it would seem to reach 0.
        low, high = (number(end, form) for end in sorted(ends))
        return number(gap, sign + form), "" if isnan(ends[0]) else f" ({low} to {high})"

    def _converted(self, change: float, contrast: Contrast) -> float:
        if self._family.are_logs:
            return self._percent(change)
        if self._column.is_root:
            control = self._family.value(contrast.control)
            return float(max(control + change, 0) ** 0.5 - control**0.5)
        return change * self._column.scale

    def _percent(self, logarithm: float) -> float:
        return 100 * (exp(min(logarithm, 99) / (2 if self._column.is_root else 1)) - 1)
