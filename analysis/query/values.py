"""What people type for a period, a clock, a word of basketball or a test of a column."""

import operator
import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

import polars as pl
from polars import col

from weakside.engine.errors import WeaksideError

PERIOD = re.compile(r"q?(\d{1,2})(?:st|nd|rd|th)?|(\d?) ?ot ?(\d?)|overtime")
CLOCK = re.compile(r"(?:(\d{1,2}):)?(\d{1,4}(?:\.\d+)?)")
TEST = re.compile(r"(\w+) *(<=|>=|!=|==|=|<|>) *(.+)")
COMPARISONS: dict[str, Callable[..., pl.Expr]] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": pl.Expr.ne_missing,
}
COMPARISONS |= {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
TRUTHS = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)
SAME = {"pickandroll": "pick", "pnr": "pick", "iso": "isolation", "hedge": "show", "trap": "blitz"}
SAME |= {"make": "made", "miss": "missed", "openman": "open", "ballhandler": "handler"}


class Test(NamedTuple):
    holds: pl.Expr
    label: str


def listed(texts: Iterable[str]) -> list[str]:
    return [part.strip() for text in texts for part in text.split(",") if part.strip()]


def word(text: str, known: Collection[str], what: str) -> str:
    """Case, spaces, hyphens and a plural do not matter."""
    plain = re.sub(r"[\W_]", "", text.casefold())
    spellings = {each.replace("_", ""): each for each in known}
    for wanted in (plain, plain.removesuffix("s"), f"{plain}s"):
        if found := spellings.get(wanted) or spellings.get(SAME.get(wanted, "")):
            return found
    raise WeaksideError(f"unknown {what} {text!r}; use {', '.join(known)}")


def truth(text: str, what: str) -> bool:
    if text.casefold() not in TRUTHS:
        raise WeaksideError(f"{what} is true or false, not {text!r}")
    return TRUTHS[text.casefold()]


def whole(text: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise WeaksideError(f"{what} is a whole number, not {text!r}")
    return int(text)


def period_name(number: int) -> str:
    return f"Q{number}" if number <= 4 else "OT" if number == 5 else f"{number - 4}OT"


def period(text: str) -> Test:
    if not (match := PERIOD.fullmatch(text.casefold())):
        raise WeaksideError(f"a period is written like 2, Q2, OT or 2OT, not {text!r}")
    if not any(match.groups()):
        return Test(col("period") > 4, "Overtime")
    number = int(match[1]) if match[1] else 4 + int(match[2] or match[3])
    return Test(col("period") == number, period_name(number))


def clock(text: str) -> Test:
    ends = [CLOCK.fullmatch(end.strip()) for end in re.split("[-–]| to ", text)]
    if len(ends) > 2 or not all(ends):
        raise WeaksideError(
            f"a clock is written like 2:00, for the last two minutes, or 5:00-2:00, not {text!r}"
        )
    least, most = sorted([0.0, *(60 * int(end[1] or 0) + float(end[2]) for end in ends if end)][-2:])
    label = f"{clock_time(most)} to {clock_time(least)}" if least else f"Last {clock_time(most)}"
    return Test(col("game_clock").is_between(least, most), label)


def clock_time(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def column_test(text: str, schema: pl.Schema) -> Test:
    if not (match := TEST.fullmatch(text)):
        raise WeaksideError(f"a test is written like points>=3 or kind=pass, not {text!r}")
    name, sign, given = match.groups()
    name = word(name, [each for each, kind in schema.items() if not kind.is_nested()], "column")
    label = f"{name.replace('_', ' ')} {sign} {given}"
    if given == "null" and sign in ("=", "==", "!="):
        return Test(col(name).is_null() != (sign == "!="), label)
    value: str | float | bool = given
    if schema[name] == pl.Boolean:
        value = truth(given, name)
    elif schema[name].is_numeric():
        try:
            value = float(given)
        except ValueError:
            raise WeaksideError(f"{name} is a number, not {given!r}") from None
    return Test(COMPARISONS[sign](col(name), value), label)
