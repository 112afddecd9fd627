"""Read a date or a longer period: 3 May 1997, 1997-05, the 1990s, Q1 2024, last month."""

import calendar
import re
from collections.abc import Callable
from datetime import date, timedelta

from graphqa.language.numbers import Words, read_number, read_ordinal
from graphqa.language.values import Period, Value

_MONTH_NAMES = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_MONTHS = {"sept": 9} | {
    name.lower()[:length]: month
    for month, name in enumerate(_MONTH_NAMES, 1)
    for length in (3, len(name))
}
_DECADES = {
    "twenties": 20, "thirties": 30, "forties": 40, "fifties": 50,
    "sixties": 60, "seventies": 70, "eighties": 80, "nineties": 90,
}  # fmt: skip
_DAYS_IN = {"day": 1, "week": 7}
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120, "century": 1200}
_UNITS = {"centuries": "century"} | {
    unit + ending: unit
    for unit in (*_DAYS_IN, *_MONTHS_IN)
    if unit != "half"
    for ending in ("", "s")
}
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_OFFSETS = {"last": -1, "previous": -1, "past": -1, "this": 0, "current": 0, "next": 1}
_PARTS = {f"q{n}": ("quarter", n) for n in (1, 2, 3, 4)} | {"h1": ("half", 1), "h2": ("half", 2)}
_WITHIN = ("in", "within", "over", "during", "for", "from")
_YEAR = re.compile(r"1[0-9]{3}|20[0-9]{2}|2100")
_DECADE = re.compile(r"(1[0-9]|20)?([0-9]0)'?s")
_ISO = re.compile(r"([0-9]{4})([-/.])([0-9]{1,2})(?:\2([0-9]{1,2}))?")
_YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.])(?:([0-9]{1,2})\2)?([0-9]{4}|[0-9]{2})")

OPENERS = frozenset([*_MONTHS, *_DECADES, *_NAMED_DAYS, *_OFFSETS, *_PARTS, "a"])
"""The words, other than numbers, that can begin a date."""


def read_date(words: Words, start: int, today: date) -> Value | None:
    """The longest period that begins at `start`."""
    try:
        found = [value for reader in _READERS if (value := reader(words, start, today))]
    except (OverflowError, ValueError):  # "65 million years ago" is off the calendar
        return None
    return max(found, key=lambda value: value.end, default=None)


def _bare_year(words: Words, start: int, today: date) -> Value | None:
    if not _YEAR.fullmatch(words[start]):
        return None
    year = int(words[start])
    return Value(start, start + 1, float(year), _containing(date(year, 1, 1), "year"))


def _in_digits(words: Words, start: int, today: date) -> Value | None:
    """1997-05-03, 1997-05, 05/1997, and 25/12/2024 in either order."""
    end = start + 1
    while words[end] in ("-", "/") and words.glued(end) and words.glued(end + 1):
        end += 2
    text = words.typed(start, end)
    if found := _ISO.fullmatch(text):
        year, month = int(found[1]), int(found[3])
        if found[4]:
            return _day(words, start, end, year, month, int(found[4]))
        if found[2] != "." and len(found[3]) == 2 and _YEAR.fullmatch(found[1]):
            if 1 <= month <= 12:
                return Value(start, end, period=_containing(date(year, month, 1), "month"))
            if month > year % 100:  # 1997-98
                last = year - year % 100 + month
                return Value(start, end, period=Period(str(year), str(last + 1)))
    elif found := _YEAR_LAST.fullmatch(text):
        first, year = int(found[1]), int(found[4])
        if found[3] and len(found[4]) == 4:
            return _either_order(words, start, end, year, first, int(found[3]))
        if found[3] and found[2] == "/":
            return Value(start, end, doubt=f'"{text}" has no century. Write it as YYYY-MM-DD.')
        if found[2] == "/" and 1 <= first <= 12 and _YEAR.fullmatch(found[4]):
            return Value(start, end, period=_containing(date(year, first, 1), "month"))
    return None


def _either_order(words: Words, start: int, end: int, year: int, one: int, other: int) -> Value:
    if one == other or not (1 <= one <= 12 and 1 <= other <= 12):
        return _day(words, start, end, year, min(one, other), max(one, other))
    doubt = (
        f'"{words.typed(start, end)}" may be {one} {_MONTH_NAMES[other - 1]} or '
        f"{other} {_MONTH_NAMES[one - 1]}. "
        f"Write {year}-{other:02}-{one:02} or {year}-{one:02}-{other:02}."
    )
    return Value(start, end, doubt=doubt)


def _with_month_name(words: Words, start: int, today: date) -> Value | None:
    """3 May 1997, the 3rd of May, 1997, 03-May-1997, May 3rd, 1997 and May 1997."""
    day = _day_number(words, start)
    at = words.past(day[1], "of", "-") if day else start
    month = _MONTHS.get(words[at])
    if month is None:
        return None
    end = at + 1
    at = words.past(end, ".")
    if day is None:
        if found := re.fullmatch(r"([0-9]{1,2}),([0-9]{4})", words[at]):  # one token: May 3,1997
            return _day(words, start, at + 1, int(found[2]), month, int(found[1]))
        if day := _day_number(words, words.past(at, "the")):
            at = end = day[1]
    if year := _year(words, at, today):
        if day:
            return _day(words, start, year[1], year[0], month, day[0])
        return Value(start, year[1], period=_containing(date(year[0], month, 1), "month"))
    if day is None or not any(words[at][:1].isdigit() for at in range(start, end)):
        return None
    text = words.typed(start, end)
    return Value(start, end, doubt=f'"{text}" has no year. Add one: "{text} {today.year}".')


def _decade(words: Words, start: int, today: date) -> Value | None:
    """The 1990s, and the latest 90s or nineties. The 1800s are a century, the 2000s are not."""
    end = start + 1 + (words[start + 1] == "'s")
    found = _DECADE.fullmatch(words.typed(start, end).lower().replace("’", "'"))
    if found and found[1]:
        year = int(found[1] + found[2])
    elif (found or words[start] in _DECADES) and words[start - 1] in ("the", "'"):
        tens = int(found[2]) if found else _DECADES[words[start]]
        year = today.year - (today.year - tens) % 100
    else:
        return None
    unit = "century" if year % 100 == 0 and year < 2000 else "decade"
    return Value(start, end, period=_containing(date(year, 1, 1), unit))


def _century(words: Words, start: int, today: date) -> Value | None:
    """The 19th century, taken as the years 1800 to 1899."""
    ordinal = read_ordinal(words, start)
    if not ordinal or not ordinal.number or words[at := words.past(ordinal.end, "-")] != "century":
        return None
    year = int(ordinal.number) * 100
    return Value(start, at + 1, period=Period(f"{year - 100:04}", f"{year:04}"))


def _part_of_year(words: Words, start: int, today: date) -> Value | None:
    """Q1 2024, 2024-Q1, the first quarter of 2024, the second half of last year."""
    year = None
    if words[start] in _PARTS:
        (unit, place), year = _PARTS[words[start]], _year(words, start + 1, today)
    elif _YEAR.fullmatch(words[start]) and words[at := words.past(start + 1, "-")] in _PARTS:
        (unit, place), year = _PARTS[words[at]], (int(words[start]), at + 1)
    elif ordinal := read_ordinal(words, start):
        unit, place = words[ordinal.end], int(ordinal.number or 0)
        year = _year(words, ordinal.end + 1, today)
    elif words[start] == "last" and words[start + 1] == "quarter":
        unit, place, year = "quarter", 4, _year(words, start + 2, today)
    if year is None or (unit, place) not in _PARTS.values():
        return None
    return Value(start, year[1], period=_containing(date(year[0], 1, 1), unit, place - 1))


def _relative(words: Words, start: int, today: date) -> Value | None:
    """Yesterday and last month follow the calendar; the past month and last 30 days end today."""
    word = words[start]
    if word in _NAMED_DAYS:
        return Value(start, start + 1, period=_containing(today, "day", _NAMED_DAYS[word]))
    if word not in _OFFSETS:
        return None
    offset = _OFFSETS[word]
    count, at = (offset and _count(words, start + 1)) or (1, start + 1)
    unit = _UNITS.get(words[at])
    counted = at > start + 1
    if unit is None or words[at + 1] == "of" or not (counted or words[at] == unit):
        return None
    rolling = counted or word == "past"
    if word in ("last", "next") and words[start - 1] == "the" and not counted:
        if words[start - 2] not in _WITHIN:  # "the last year that they won"
            return None
        rolling = True
    if not rolling:
        return Value(start, at + 1, period=_containing(today, unit, offset))
    first, last = sorted((today, _moved(today, unit, offset * count)))
    return Value(start, at + 1, period=_period(first, last + timedelta(1)))


def _ago(words: Words, start: int, today: date) -> Value | None:
    """The whole calendar year that "3 years ago" falls in, and likewise for smaller units."""
    count, at = _count(words, start) or (1, start + (words[start] == "a"))
    unit = _UNITS.get(words[at])
    if at == start or unit is None or words[at + 1] != "ago":
        return None
    precision = "year" if unit in ("decade", "century") else unit
    return Value(start, at + 2, period=_containing(_moved(today, unit, -count), precision))


_READERS: tuple[Callable[[Words, int, date], Value | None], ...] = (
    _bare_year,
    _in_digits,
    _with_month_name,
    _decade,
    _century,
    _part_of_year,
    _relative,
    _ago,
)


def _count(words: Words, at: int) -> tuple[int, int] | None:
    value = read_number(words, at)
    if not value or not value.number or value.ordinal or value.number < 1 or value.number % 1:
        return None
    return int(value.number), value.end


def _day_number(words: Words, at: int) -> tuple[int, int] | None:
    if len(words[at]) <= 2 and words[at].isdecimal():
        return int(words[at]), at + 1
    ordinal = read_ordinal(words, at)
    return (int(ordinal.number), ordinal.end) if ordinal and ordinal.number else None


def _year(words: Words, at: int, today: date) -> tuple[int, int] | None:
    """The year that follows a month or a quarter, and the position after it."""
    at = words.past(at, ",", "of", "-")
    if _YEAR.fullmatch(words[at]):
        return int(words[at]), at + 1
    if words[at] in _OFFSETS and words[at + 1] == "year":
        return today.year + _OFFSETS[words[at]], at + 2
    return None


def _day(words: Words, start: int, end: int, year: int, month: int, day: int) -> Value:
    try:
        return Value(start, end, period=_containing(date(year, month, day), "day"))
    except (OverflowError, ValueError):
        doubt = f'"{words.typed(start, end)}" is not in the calendar. Check the day and the month.'
        return Value(start, end, doubt=doubt)


def _containing(day: date, unit: str, offset: int = 0) -> Period:
    """The calendar unit that holds the day, or one `offset` units on. Weeks begin on Monday."""
    if unit in _DAYS_IN:
        first = day - timedelta(day.weekday() % _DAYS_IN[unit])
    else:
        first = _moved(day.replace(day=1), "month", -(_month_number(day) % _MONTHS_IN[unit]))
    return _period(_moved(first, unit, offset), _moved(first, unit, offset + 1))


def _moved(day: date, unit: str, count: int) -> date:
    if unit in _DAYS_IN:
        return day + timedelta(count * _DAYS_IN[unit])
    year, month = divmod(_month_number(day) + count * _MONTHS_IN[unit], 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _month_number(day: date) -> int:
    return day.year * 12 + day.month - 1


def _period(start: date, end: date) -> Period:
    return Period(_shortest(start), _shortest(end))


def _shortest(day: date) -> str:
    return day.isoformat().removesuffix("-01").removesuffix("-01")
