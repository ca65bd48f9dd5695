"""ARFF text on its way to Weka's parser, and the parser's refusals in plain words."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from weka_gudel.callers import Option
from weka_gudel.data import limits
from weka_gudel.data.files import TextFile
from weka_gudel.data.table import Column
from weka_gudel.errors import InputError, listed, log, quoted, suggestion

RELATIONAL = "is relational (multi-instance data), which is not supported."
_KEYWORD = re.compile(r"\s*@(\w+)")
_KEEL_KEYWORDS = {"input", "inputs", "output", "outputs"}
_KEEL_RANGE = re.compile(r"(?i)(\s(?:real|integer|numeric))\[(?=[-+0-9., eE]*\]\s*$)")
_QUOTED = re.compile(r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\"")
_TWO_COMMAS = re.compile(r",[ \t]*+,")

# What to say for the start of each reason that Weka's parser, or ours around it, gives.
_EXPLANATIONS = {
    "number expected": "{token} is not a number. If it means missing, write ? or use {missing}.",
    "unparseable date": "{token} does not fit the date format that the header gives.",
    "nominal value not declared": (
        "the label {token} is not declared in the header, which has {labels}.{nearest} "
        "Correct it, or declare it."
    ),
    "wrong number of values": "the header declares {columns} values, but the row has {text}. ",
    "invalid weight": "{token} is not a weight. Write one number in braces, such as {{2}}.",
    "duplicate attribute": "the name {token} is taken by an earlier column. Rename one of them.",
    "relational attribute": "column {token} " + RELATIONAL,
    "invalid attribute": "{text}. If a name or label holds spaces, put it in quotes.",
    "no valid attribute type": (
        "{token} is not a type. Use numeric, string, date or {{a,b,c}}; "
        "if the column's name holds spaces, put it in quotes."
    ),
    "keyword @relation": "an ARFF file begins with @relation, not {token}.",
    "keyword @data": "expected @attribute or @data, not {token}.",
    "premature end of file": "the file ends before @data, so it has no rows.",
    "premature end of line": "the line ends too early.",
    "end of line expected": (
        "{token} is one word too many. If a name holds spaces, put it in quotes."
    ),
    "ind": "a sparse row's indices must rise from 0 to below {columns}; {token} does not fit.",
}


class Fault(NamedTuple):
    """A refusal by the parser. `column` is −1 if no one column is to blame."""

    reason: str
    line: int
    column: int
    token: str


def is_arff(file: TextFile) -> bool:
    first = next((line for line in file.stream if line.strip()[:1] not in ("", "%")), "")
    file.stream.seek(0)
    return first.lstrip().lower().startswith("@relation")


def texts_for_weka(file: TextFile, most_cells: int) -> Iterator[tuple[str, str | None]]:
    """The file's text or its parts, with each line where it was, and any class that KEEL names."""
    header, columns, output = [], 0, None
    for number, line in enumerate(file.stream, 1):
        keyword = match[1].lower() if (match := _KEYWORD.match(line)) else ""
        if keyword == "attribute":
            columns += 1
            where = f"{file.source}, line {number}"
            limits.check(columns, limits.COLUMNS, "columns", where)
            limits.check(_QUOTED.sub("", line).count(",") + 1, limits.LABELS, "labels", where)
            line = _KEEL_RANGE.sub(r"\1 [", line)
        elif keyword in _KEEL_KEYWORDS:
            log.warning("%s: skipped KEEL's @%s on line %d.", file.source, keyword, number)
            if keyword.startswith("output"):
                output = line.strip()[len(keyword) + 1 :].strip()
            line = "\n"
        header.append(line)
        if keyword == "data":
            break
    first = _up_to_a_row(file)
    # A file within its limit of bytes cannot hold too many sparse values.
    if not first or not first[-1].lstrip().startswith("{"):
        limits.check_shape(file.lines - len(header), columns, file.source)
        size = 1 + most_cells // max(columns, 1)
    else:
        size = file.lines
    lines, before = chain(first, file.stream), 0
    while (rows := "".join(islice(lines, size))) or not before:
        _refuse_empty_cells(rows, len(header) + before, file.source)
        yield "".join([*header, "\n" * before, rows, "\n"]), output
        before += size


def _up_to_a_row(file: TextFile) -> list[str]:
    """The next lines, as far as one that is neither empty nor a comment."""
    lines = []
    for line in file.stream:
        lines.append(line)
        if line.strip()[:1] not in ("", "%"):
            break
    return lines


def _refuse_empty_cells(rows: str, lines_before: int, source: str) -> None:
    """Weka skips an empty cell, and so reads the values after it into the wrong columns."""
    if _TWO_COMMAS.search(rows):
        for number, line in enumerate(rows.split("\n"), lines_before + 1):
            if _TWO_COMMAS.search(_QUOTED.sub("x", line).partition("%")[0].rstrip(", \t")):
                raise InputError(
                    f"{source}, line {number}: an empty cell is not one of a row's values in "
                    f"ARFF. Write ? for a missing value. The row is {quoted(line)}."
                )


def explained(fault: Fault, columns: tuple[Column, ...], text: str, source: str) -> InputError:
    where = f"{source}, line {fault.line}"
    labels: tuple[str, ...] = ()
    if 0 <= fault.column < len(columns):
        where += f", column {quoted(columns[fault.column].name)}"
        labels = columns[fault.column].labels
    wording = next(
        (words for start, words in _EXPLANATIONS.items() if fault.reason.startswith(start)),
        "{reason}, at {token}. Quote any name or label that holds braces, commas or spaces.",
    )
    message = wording.format(
        reason=fault.reason,
        missing=Option("missing"),
        token=quoted(fault.token),
        text=fault.token[:200].rstrip(".!"),
        columns=len(columns),
        labels=listed(labels),
        nearest=suggestion(fault.token, labels[:1000]),
    )
    if fault.reason == "wrong number of values":
        line = text.split("\n", fault.line)[fault.line - 1]
        message += _count_remedy(line, too_many=int(fault.token) > len(columns))
    return InputError(f"{where}: {message}")


def _count_remedy(line: str, too_many: bool) -> str:
    if too_many:
        remedy = "Quote a label that holds spaces or commas, and write decimals with a point"
    else:
        remedy = "Write ? for a missing value, and quote a label that holds % or an apostrophe"
    return f"{remedy}. The row is {quoted(line)}."
