"""HTML for the page and for notebooks, in which users' text stays text."""

import base64
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from weka_gudel.errors import listed
from weka_gudel.report import glossary
from weka_gudel.report.formats import as_csv
from weka_gudel.report.latex import as_latex
from weka_gudel.report.listings import sweep_sheet
from weka_gudel.report.sheets import bag_sheet
from weka_gudel.report.text import Cells, Sheet, harmless, in_parts_within
from weka_gudel.report.verdict import Statement, statement_on
from weka_gudel.results.names import names_in
from weka_gudel.results.study import Study
from weka_gudel.stats.views import series_of, views_of

# The characters of figures that fit beside the names on a phone.
_ROOM, _GAP = 32, 1


@cache
def html_template(name: str) -> Any:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("weka_gudel.report", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(value) if type(value) is str else value,
    )
    environment.filters |= {"address": _address, "stem": _stem, "parts": _parts, "csv": _csv}
    environment.filters["latex"] = lambda sheet: as_latex([sheet])
    environment.tests["sheet"] = lambda part: isinstance(part, Sheet)
    return environment.get_template(name)


def candidates_sheet(said: Statement) -> Sheet:
    terms = glossary.of_verdict(said.cells[0][1], said.cells[0][2], said.ranking.use.loss)
    return Sheet("The candidates", said.cells, said.note, terms)


def verdict_as_html(said: Statement) -> str:
    return str(html_template("notebook.html").render(said=said, sheets=[], key={}))


def study_as_html(study: Study) -> str:
    """The paper's table for each bag, and then the verdict."""
    views, names = views_of(study, study.results), names_in(study.manifest)
    found = [bag_sheet(view) for view in views if not view.key.model.swept]
    found += [sweep_sheet(series, names) for series in series_of(study, study.results)]
    shown = "".join(sheet.title + "".join(row[0] for row in sheet.cells) for sheet in found)
    key = {short: name for short, name in names.key.items() if short in shown}
    datasets = listed(study.manifest.span.datasets)
    return str(
        html_template("notebook.html").render(
            said=statement_on(study), sheets=found, key=key, datasets=datasets
        )
    )


def _address(content: str | bytes, kind: str) -> str:
    encoded = content.encode(errors="replace") if isinstance(content, str) else content
    return f"data:{kind};base64,{base64.b64encode(encoded).decode()}"


def _stem(title: str, taken: list[str]) -> str:
    """A file's name that no other download has. It is added to those that are `taken`."""
    stem = "-".join(re.findall("[A-Za-z0-9]+", title[:60])).lower() or "table"
    numbered = (stem + f"-{number}" * (number > 1) for number in range(1, len(taken) + 2))
    taken.append(next(name for name in numbered if name not in taken))
    return taken[-1]


def _parts(sheet: Sheet) -> Iterator[Cells]:
    """The table, cut so that no column is hidden on a phone or on paper."""
    columns = zip(*(row for row in sheet.cells if len(row) > 1), strict=True)
    widths = [_GAP + max(map(len, [*_words(head), *cells])) for head, *cells in columns]
    return in_parts_within(sheet.cells, widths, _ROOM)


def _csv(sheet: Sheet) -> str:
    """Headings become a first column."""
    head, *rows = sheet.cells
    columns = [f"{name} {n}" if head[:n].count(name) else name for n, name in enumerate(head)]
    columns[0] = columns[0] or "name"
    heading, records = None, []
    for row in rows:
        if len(row) == 1:
            heading = row[0]
        else:
            figures = [None if cell == "-" else cell.strip() for cell in row[1:]]
            records.append({"": heading} | dict(zip(columns, [row[0], *figures], strict=True)))
    return "".join(as_csv(columns if heading is None else ["", *columns], records))


def _words(heading: str) -> list[str]:
    """The page breaks a heading after a space or an underscore."""
    return re.split(r" |(?<=_)", heading)
