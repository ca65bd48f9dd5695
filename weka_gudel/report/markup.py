"""HTML for the page and for notebooks, in which users' text stays text."""

import base64
import re
from functools import cache
from itertools import groupby
from typing import Any

from weka_gudel.errors import listed
from weka_gudel.report import glossary
from weka_gudel.report.formats import as_csv
from weka_gudel.report.latex import as_latex
from weka_gudel.report.listings import sweep_sheet
from weka_gudel.report.sheets import bag_sheet
from weka_gudel.report.text import Cells, Sheet, harmless, in_parts
from weka_gudel.report.verdict import Statement, statement_on
from weka_gudel.results.names import names_in
from weka_gudel.results.study import Study
from weka_gudel.stats.views import series_of, views_of

# The characters of figures that fit on each kind of screen, beside long names and beside short
# ones, and a column's gap.
_ROOMS = {"phone": (32, 32, 1), "tablet": (68, 77, 2), "desktop": (104, 113, 2)}
_SHORT_NAME = 5
# Cells that hold several numbers.
_WITH_RANGE, _COUNTS = re.compile(r"(\S+?)%?(?: \((\S+) to (\S+)\))?"), re.compile(r"\d+/\d+/\d+")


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
    environment.filters |= {"address": _address, "stem": _stem, "cuts": _cuts, "csv": _csv}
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
    stem = "-".join(re.findall("[A-Za-z0-9]+", title[:90])).lower() or "table"
    numbered = (stem + f"-{number}" * (number > 1) for number in range(1, len(taken) + 2))
    taken.append(next(name for name in numbered if name not in taken))
    return taken[-1]


def _cuts(sheet: Sheet) -> list[tuple[str, list[Cells]]]:
    """The ways to cut the table so that no column is hidden, each with the screens that need it."""
    columns = zip(*(row for row in sheet.cells if len(row) > 1), strict=True)
    widths = [max(map(len, [*_words(head), *cells])) for head, *cells in columns]
    is_short = widths[0] <= _SHORT_NAME
    cuts = {
        screen: [*in_parts(sheet.cells, rooms[is_short], [w + gap for w in widths])]
        for screen, (*rooms, gap) in _ROOMS.items()
    }
    alike = groupby(cuts, cuts.__getitem__)
    return [(" ".join([*screens, *["short"] * is_short]), cut) for cut, screens in alike]


def _csv(sheet: Sheet) -> str:
    """Headings become a first column. A cell with several numbers gives a column for each."""
    head, *rows = sheet.cells
    names = [
        f"{name} {n}" if head[:n].count(name) else name or "name" for n, name in enumerate(head)
    ]
    heading, records = None, list[dict[str, str | None]]()
    for first, *cells in rows:
        if not cells:
            heading = first
            continue
        records.append({"table": heading, names[0]: first} if heading else {names[0]: first})
        for name, cell in zip(names[1:], map(str.strip, cells), strict=True):
            if _COUNTS.fullmatch(cell):
                records[-1] |= dict(zip(name.split("/"), cell.split("/"), strict=False))
            elif (
                cell[:1] in "+-0123456789"
                and cell not in "-"
                and (found := _WITH_RANGE.fullmatch(cell))
            ):
                ends = {f"{name}, from": found[2], f"{name}, to": found[3]} if found[2] else {}
                records[-1] |= {name: found[1].removeprefix("+"), **ends}
            elif "/" not in name:
                records[-1][name] = None if cell in "-" else cell
    blank: dict[str, str | None] = dict.fromkeys(max(records, key=len, default=names))
    return "".join(as_csv([*blank], [blank | record for record in records]))


def _words(heading: str) -> list[str]:
    """The page breaks a heading at its spaces, or without any after an underscore."""
    return re.split(" " if " " in heading else "(?<=_)", heading)
