"""How people write numbers and missing values in cells."""

import re
from decimal import Decimal
from typing import NamedTuple

ALWAYS_MISSING = frozenset({"", "?"})
# A spreadsheet shows these where it has no value. The later ones are German, French and Spanish.
SPREADSHEET_ERRORS = frozenset(
    {
        *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
        *("#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#N/D", "#¡DIV/0!", "#¡VALOR!"),
    }
)
# These mean "missing" among numbers. Among labels they may be real, and so they stay labels.
LIKELY_MISSING = frozenset({"na", "n/a", "#n/a", "#na", "<na>", "n.a.", "nan", "null", "\\n"})
_DASHES = {"-", "--", "\N{EN DASH}", "\N{EM DASH}"}
MISSING_AMONG_NUMBERS = LIKELY_MISSING | _DASHES | {"none", "nil", "."}
PERCENT = "%"

_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"


class Notation(NamedTuple):
    """One way to write numbers: a decimal mark, and the marks that may group thousands."""

    pattern: re.Pattern[str]
    to_plain: dict[int, str | int | None]

    def fits(self, cell: str) -> bool:
        return self.pattern.fullmatch(cell) is not None

    def value(self, cell: str) -> float:
        return float(cell.translate(self.to_plain))

    def amount(self, cell: str) -> float:
        """The value of a number that may have a unit. 10% is exactly the number 0.1."""
        number, unit = without_unit(cell)
        plain = number.translate(self.to_plain)
        return float(Decimal(plain).scaleb(-2) if unit == PERCENT else plain)


def _notation(decimal: str, other: str) -> Notation:
    grouping = f"{other}'\N{RIGHT SINGLE QUOTATION MARK}{_SPACES}"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}})+)"
    if other == ",":  # As in India: 1,23,456.
        whole = f"(?:{whole}|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})"
    finite = f"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    pattern = re.compile(f"[-+\N{MINUS SIGN}]?(?:{finite}|[iI]nf|INF|[iI]nfinity)")
    return Notation(pattern, dict(str.maketrans(f"{decimal}\N{MINUS SIGN}", ".-", grouping)))


NOTATIONS = {".": _notation(".", ","), ",": _notation(",", ".")}
# 1,234 and 1.234 are numbers in both notations, but not the same ones.
AMBIGUOUS = re.compile(r"\W?[1-9][0-9]{0,2}[.,][0-9]{3}")
_CURRENCY = (
    r"[A-Z]{0,2}\$|[£¥¢\u20a0-\u20c0\uffe5]|zł|Kč|kr\.?|Rs\.?|RM|円|元"
    "|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR"
)
_SIGN, _GAP = "[-+\N{MINUS SIGN}(]?", f"[{_SPACES}]*+"
_AMOUNT = re.compile(
    rf"({_SIGN})(?:({_CURRENCY}){_GAP}({_SIGN}))?([.,]?[0-9](?:[0-9.,'\u2019{_SPACES}]*[0-9])?)"
    rf"(\)?){_GAP}(%|{_CURRENCY})?(\)?)"
)
# So a spreadsheet's accounting format shows 0.
_NOUGHT = re.compile(rf"({_CURRENCY}){_GAP}-|-{_GAP}({_CURRENCY})")
# 4 kg, <0.5, 20K
_BEFORE = r"(?:[A-Z]{3} |[A-Z]{0,3}[$€£¥] ?|[^\w-]{1,2})?-?"
NUMBER_WITH_UNIT = re.compile(_BEFORE + r"[0-9][0-9.,]{0,30}[^0-9]{0,12}")
# The start of anything that may have an order, such as 10-19, 01:30:00 or 2020-01.
QUANTITY = re.compile(_BEFORE + "[0-9]")


def without_unit(cell: str) -> tuple[str, str]:
    """Split money or a percentage into its number and its unit: ($5) gives -5 and $.

    Any other cell comes back as it is, with an empty unit.
    """
    if (found := _AMOUNT.fullmatch(cell)) is None:
        nought = _NOUGHT.fullmatch(cell)
        return ("0", nought[1] or nought[2]) if nought else (cell, "")
    outer, before, inner, digits, closing, after, last = found.groups("")
    sign = outer + inner
    if len(sign) > 1 or (before and after) or closing + last != ")" * (sign == "("):
        return cell, ""
    return sign.replace("(", "-") + digits, before + after


def may_mean_missing(label: str) -> bool:
    """Whether a label could stand for a missing value. pandas takes None for one too."""
    return label.lower() in LIKELY_MISSING or label == "None"


def is_number(cell: str) -> bool:
    return any(notation.fits(cell) for notation in NOTATIONS.values())


def is_amount(cell: str) -> bool:
    """Whether the cell is a number, with or without a currency, a percent sign or brackets."""
    return is_number(cell) or is_number(without_unit(cell)[0])
