"""How people write dates in cells: as ISO 8601 has them, or in a local form."""

import re
from contextlib import suppress
from datetime import UTC, datetime

# The orders of day, month and year in a local date.
ORDERS = ("dmy", "mdy", "ymd")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_MONTH_NUMBERS = {name[:size]: n for n, name in enumerate(_MONTHS, 1) for size in (3, 4, 9)}
# A year of two digits is one from 1950 to 2049, as in Windows.
_FIRST_YEAR = 1950
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_LOCAL = re.compile(
    r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
    r"(?:([0-9]{1,4})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{1,4})"
    r"|(?:([0-9]{1,2})[-./ ]+([A-Za-z]{3,9})|([A-Za-z]{3,9})[-. ]+([0-9]{1,2}))"
    r"[-./, ]+([0-9]{2,4}))"
    r"(?:[ T,]+([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(\.[0-9]+)?)?\s?([AaPp][Mm])?)?"
)
# It also finds dates that cannot be read, such as 3 Mai 2021 and 31/02/2024.
LOOKS_LOCAL = re.compile(
    r"(?:[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}|[0-9]{1,2}[-. ]+[^\W\d]{3,9}[-. ]+[0-9]{2,4}"
    r"|[^\W\d]{3,9}\.? [0-9]{1,2}, [0-9]{4})(?:[ T,]+[0-9:.]+ ?(?:[AP]M)?)?"
)
# Versions such as 1.2.10 are written like this too.
_MAY_BE_VERSION = re.compile(r"(?![0-9]{2}\.[0-9]{2}\.)[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{2}")


def milliseconds(cell: str) -> float | None:
    """An ISO 8601 date as Weka holds it, in UTC unless it names a zone; None for other text."""
    with suppress(ValueError):
        if _ISO.match(cell):
            return _since_1970(datetime.fromisoformat(cell))
    return None


def readings(cell: str, takes_versions: bool = False) -> dict[str, float]:
    """The date's milliseconds under each order in which it is a date. Other text has none."""
    if (moment := milliseconds(cell)) is not None:
        return dict.fromkeys(ORDERS, moment)
    found = _LOCAL.fullmatch(cell)
    if found is None or (not takes_versions and _MAY_BE_VERSION.fullmatch(cell)):
        return {}
    first, _, second, third, day, name, leading_name, later_day, year, *clock = found.groups("")
    if not first:
        month = str(_MONTH_NUMBERS.get((name or leading_name).lower(), 0))
        parts = dict.fromkeys(ORDERS, (year, month, day or later_day))
    elif len(first) > 2:
        parts = dict.fromkeys(ORDERS, (first, second, third))
    else:
        each = (third, second, first), (third, first, second), (first, second, third)
        parts = dict(zip(ORDERS, each, strict=True))
    moments = {date: _moment(*date, clock) for date in set(parts.values())}
    return {order: ms for order, date in parts.items() if (ms := moments[date]) is not None}


def _moment(year: str, month: str, day: str, clock: list[str]) -> float | None:
    hour, minute, second, fraction, half = clock
    if len(year) not in (2, 4) or (half and not 0 < int(hour) <= 12):
        return None
    full_year = int(year) if len(year) == 4 else _FIRST_YEAR + (int(year) - _FIRST_YEAR) % 100
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour or 0)
    time = hours, int(minute or 0), int(second or 0), int(fraction[1:7].ljust(6, "0"))
    with suppress(ValueError):
        return _since_1970(datetime(full_year, int(month), int(day), *time))
    return None


def _since_1970(moment: datetime) -> float:
    return 1000 * moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
