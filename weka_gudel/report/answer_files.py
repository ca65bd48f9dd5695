"""The answers of gudel predict as text or as a file, and how such a file is known again."""

import csv
import gzip
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from weka_gudel.data.files import WORKBOOKS
from weka_gudel.errors import InputError
from weka_gudel.files import writing
from weka_gudel.report.formats import FORMATS, as_csv, in_batches
from weka_gudel.report.text import UNDEFINED, aligned
from weka_gudel.store.arff import Row, arff_of_rows

_RELATION = "gudel-predictions"
_BY_ENDING = {
    ".json": "json",
    ".arff": "arff",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".tsv": "tsv",
}
# Our columns but for those of --keep, each ended by a line break.
_COLUMNS = re.compile(r"row\npredicted\n((p_.*\n)+(possible\n)?|low\nhigh\n)?")
_SAMPLE_BYTES = 1 << 20


def format_of(path: Path | None) -> str:
    ending = Path(path.name.lower().removesuffix(".gz")).suffix if path else ""
    if ending in WORKBOOKS:
        raise InputError(
            f"-o cannot write the workbook {path}. Name a .csv file, which Excel opens."
        )
    return _BY_ENDING.get(ending, "csv")


def write_answers(path: Path, form: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
    with writing(path) as plain, ExitStack() as stack:
        is_packed = path.suffix == ".gz"
        file = stack.enter_context(gzip.GzipFile("", "wb", 9, plain, 0)) if is_packed else plain
        if form == "parquet":
            from pyarrow import Table, concat_tables, parquet

            parts = [Table.from_pylist(some) for some in in_batches(rows)]
            parquet.write_table(concat_tables(parts, promote_options="permissive"), file)
        else:
            file.writelines(
                t.encode(errors="replace") for t in answers_as_text(form, columns, rows)
            )


def answers_as_text(form: str, columns: Sequence[str], rows: Iterable[Row]) -> Iterable[str]:
    if form == "arff":
        return arff_of_rows(_RELATION, columns, rows)
    if form != "table":
        return as_csv(columns, rows, "\t") if form == "tsv" else FORMATS[form](columns, rows)
    answers = columns[columns.index("predicted") :]

    def shown(row: Row, name: str) -> str:
        if name not in answers or not isinstance(cell := row[name], float):
            return UNDEFINED if row[name] is None else str(row[name])
        is_large = 1e4 <= abs(cell) < 1e15
        return format(cell, ".3f" if name.startswith("p_") else ".2f" if is_large else ".6g")

    lines = aligned([columns, *([shown(row, name) for name in columns] for row in rows)])
    return (f"{line}\n" for line in lines)


def are_answers(path: Path, data_columns: Sequence[str] | None = None) -> bool:
    """Whether the file has our columns, and no others but those of the data, if they are known."""
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        start = file.read(_SAMPLE_BYTES)
        if start.startswith(b"PAR1"):
            from pyarrow import parquet

            names = parquet.read_schema(file).names
        else:
            names = _names_in(start.decode(errors="replace"))
    ours = names.index("predicted")
    known = set(map(str.casefold, names if data_columns is None else data_columns))
    passed_on = [name for name in names[1:ours] if name.casefold() not in known]
    columns = (" ".join(name.split()) for name in (names[0], *passed_on, *names[ours:]))
    return _COLUMNS.fullmatch("\n".join(columns) + "\n") is not None


def _names_in(text: str) -> list[str]:
    if text.startswith("["):
        return list(json.JSONDecoder().raw_decode(text[1:].lstrip())[0])
    if text.startswith(f"@relation {_RELATION}\n"):
        return re.findall(r"^@attribute '?(.*?)'? (?:numeric|\{.*)$", text, re.MULTILINE)
    header = text.partition("\n")[0]
    if header.startswith("row "):
        return re.split(" {2,}", header)
    return next(csv.reader([header], delimiter="\t" if header.startswith("row\t") else ","))
