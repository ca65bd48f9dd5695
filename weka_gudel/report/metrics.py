"""One data set's results with their loss and metrics, for the terminal, the page and LaTeX."""

from typing import NamedTuple

from weka_gudel.errors import quoted
from weka_gudel.report.text import counted, loss_column
from weka_gudel.results.study import PooledResult, Study
from weka_gudel.spec.names import Names


class MetricsTable(NamedTuple):
    """`groups` has rows of a name and its figures, under their titles."""

    caption: str
    headings: list[str]
    groups: dict[str, list[tuple[str, list[str]]]]

    @property
    def cells(self) -> list[list[str]]:
        """A row of one cell is a heading for those below it."""
        rows = [["", *self.headings]]
        for title, group in self.groups.items():
            rows += [[title], *([name, *figures] for name, figures in group)]
        return rows


def metrics_table(study: Study, results: list[PooledResult], names: Names) -> MetricsTable:
    groups: dict[str, list[tuple[str, list[str]]]] = {}
    for result in sorted(results, key=lambda result: result.key.is_baseline):
        figures = [loss_column(study.loss).shown(float(result.terms("votes")["loss"]))]
        figures += [loss_column(metric).shown(result.metric(metric)) for metric in study.metrics]
        groups.setdefault(names.title(result.key), []).append(
            (label_of(result, study, names), figures)
        )
    entry = results[0].dataset
    caption = f"{names(entry.name)}: every result"
    if any(metric.has_positive for metric in study.metrics):
        positive = entry.positive_index
        caption += (
            ", with means over the classes"
            if positive is None
            else f", with {quoted(entry.classes[positive])} as the positive class"
        )
    if any(result.tallies(metric) is None for result in results for metric in study.metrics):
        caption += ". Some blanks were not scored, which gudel score --metrics mends"
    headings = [study.loss.heading, *(metric.heading for metric in study.metrics)]
    return MetricsTable(f"{caption}.", headings, groups)


def label_of(result: PooledResult, study: Study, names: Names) -> str:
    """What tells a result from the others under its title."""
    name = names.scheme(result.key.voting) if result.key.voting else names.of(result.key)
    is_short = result.runs < study.manifest.span.runs
    return f"{name} ({counted(result.runs, 'run')})" if is_short else name
