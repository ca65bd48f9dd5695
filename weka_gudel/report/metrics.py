"""One data set's results with their loss and metrics, for the terminal, the page and LaTeX."""

from typing import NamedTuple

from weka_gudel.errors import quoted
from weka_gudel.report.text import counted, loss_column
from weka_gudel.results.study import PooledResult, Study
from weka_gudel.spec.names import Names
from weka_gudel.stats.methods import title_of


class MetricsTable(NamedTuple):
    """`groups` has rows of a name and its figures, under their titles."""

    caption: str
    headings: list[str]
    groups: dict[str, list[tuple[str, list[str]]]]


def metrics_table(
    study: Study, results: list[PooledResult], names: Names | None = None
) -> MetricsTable:
    """With the names in full, unless short ones are given."""
    groups: dict[str, list[tuple[str, list[str]]]] = {}
    for result in sorted(results, key=lambda result: result.key.is_baseline):
        figures = [loss_column(study.loss).shown(float(result.terms("votes")["loss"]))]
        figures += [loss_column(metric).shown(result.metric(metric)) for metric in study.metrics]
        title = names.title(result.key) if names else title_of(result.key)
        groups.setdefault(title, []).append((label_of(result, study, names), figures))
    entry = results[0].dataset
    caption = f"{names(entry.name) if names else entry.name}: every result"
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


def label_of(result: PooledResult, study: Study, names: Names | None = None) -> str:
    """What tells a result from the others under its title."""
    key = result.key
    name = (key.voting.scheme or "combined") if key.voting else key.learner
    notes = [f"{key.members} members"] if key.is_baseline and key.members else []
    if names:
        name, notes = names.scheme(key.voting) if key.voting else names.of(key), []
    notes += [counted(result.runs, "run")] if result.runs < study.manifest.span.runs else []
    return f"{name} ({', '.join(notes)})" if notes else name
