"""Numbers and dates, as a question states them."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Period:
    """A year, month, day or other stretch of time, as ISO text: from `start` up to before `end`.

    Each end is as short as it can be, so that it compares rightly, as text, with dates of any
    precision: 1997 is ("1997", "1998"), and 31 May 1997 is ("1997-05-31", "1997-06").
    """

    start: str
    end: str


@dataclass(frozen=True, slots=True)
class Value:
    """Tokens `start` up to `end`, read as a number, a period, or both: "1997" may be either."""

    start: int
    end: int
    number: float | None = None
    period: Period | None = None
    ordinal: bool = False
    """Whether the number is a place in an order: "third", "21st"."""
    unit: str = ""
    """"%" or a currency's ISO code, if one was typed with the number."""
    doubt: str = ""
    """Why the text has no single meaning, such as 03/04/2024, and how to write it instead."""


Span: TypeAlias = tuple[int, int]
