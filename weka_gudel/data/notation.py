"""How people write numbers, dates and missing values in cells."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

ALWAYS_MISSING = frozenset({"", "?"})
# These mean "missing" among numbers. Among labels they may be real, and so they stay labels.
LIKELY_MISSING = frozenset({"na", "n/a", "#n/a", "#na", "<na>", "n.a.", "nan", "null", "\\n"})
MISSING_AMONG_NUMBERS = LIKELY_MISSING | {
    "none",
    "nil",
    "-",
    "--",
    "\N{EN DASH}",
    "\N{EM DASH}",
    ".",
}

_SPACES = (
    " '\N{RIGHT SINGLE QUOTATION MARK}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
)


class Notation(NamedTuple):
    """One way to write numbers: a decimal mark, and the marks that may group thousands."""

    pattern: re.Pattern[str]
    to_plain: dict[int, str | int | None]

    def fits(self, cell: str) -> bool:
        return self.pattern.fullmatch(cell) is not None

    def value(self, cell: str) -> float:
        return float(cell.translate(self.to_plain))


def _notation(decimal: str, other: str) -> Notation:
    grouping = other + _SPACES
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}})+)"
    finite = f"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    pattern = re.compile(f"[-+\N{MINUS SIGN}]?(?:{finite}|[iI]nf|INF|[iI]nfinity)")
    return Notation(pattern, dict(str.maketrans(f"{decimal}\N{MINUS SIGN}", ".-", grouping)))


NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}
# 1,234 and 1.234 are numbers in both notations, but not the same ones.
AMBIGUOUS = re.compile(r"\W?[1-9][0-9]{0,2}[.,][0-9]{3}")
# 12%, $3.50, (7), 4 kg
_BEFORE = r"(?:[A-Z]{3} |[A-Z]{0,3}[$€£¥] ?|[^\w-]{1,2})?-?"
NUMBER_WITH_UNIT = re.compile(_BEFORE + r"[0-9][0-9.,]{0,30}[^0-9]{0,12}")
# The start of anything that may have an order, such as 10-19, 01:30:00 or 2020-01.
QUANTITY = re.compile(_BEFORE + "[0-9]")
# 01/02/2024, 1.2.24, 3 Mar 2021, March 3, 2021
LOCAL_DATE = re.compile(
    r"(?:[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}|[0-9]{1,2}[-. ]+[^\W\d]{3,9}[-. ]+[0-9]{2,4}"
    r"|[^\W\d]{3,9}\.? [0-9]{1,2}, [0-9]{4})(?:[ T,]+[0-9:.]+ ?(?:[AP]M)?)?"
)
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


def may_mean_missing(label: str) -> bool:
    """pandas takes None for missing too."""
    return label.lower() in LIKELY_MISSING or label == "None"


def is_number(cell: str) -> bool:
    return any(notation.fits(cell) for notation in NOTATIONS.values())


def milliseconds(cell: str) -> float | None:
    """An ISO 8601 date as Weka holds it, in UTC unless it names a zone; None for other text."""
    try:
        moment = datetime.fromisoformat(cell) if _ISO_DATE.match(cell) else None
    except ValueError:
        return None
    if moment is None:
        return None
    return 1000 * moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
