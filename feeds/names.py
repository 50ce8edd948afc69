"""Players' names as different sources write them: `Porter Jr.`, `D. Williams`, `Valančiūnas, Jonas`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}
LETTERS = str.maketrans({"đ": "d", "ø": "o", "ł": "l", "ı": "i"})  # no accent to take off
Words = tuple[str, ...]


@lru_cache(maxsize=4096)
def words_of(name: str) -> Words:
    """Given name first, without case, accents, marks or a suffix."""
    family, _, given = name.partition(",")
    plain = unicodedata.normalize("NFKD", f"{given} {family}".casefold()).translate(LETTERS)
    words = re.sub(r"[^\w\s]", "", plain).split()
    return tuple(word for word in words if word not in SUFFIXES) or tuple(words)


def named(short: str, people: Iterable[tuple[str, str]]) -> set[str]:
    """The ids of those of `people`, each an id and a name, who fit a scorer's short name best."""
    fits = [(fit(words_of(short), words_of(name)), player_id) for player_id, name in people]
    best = max((closeness for closeness, _ in fits), default=0)
    return {player_id for closeness, player_id in fits if closeness == best > 0}


def fit(short: Words, full: Words) -> int:
    if not short or not full:
        return 0
    if full[-len(short) :] == short:
        return 3
    first, *family = short
    if family and len(full) > len(family) and full[-len(family) :] == tuple(family):
        return 2 * full[0].startswith(first)
    return int(short == full[:1])  # Nene, or Yao


def is_same_name(one: str, other: str) -> bool:
    """Whether two whole names agree, but for a given name cut short: Lou and Louis, or M. and Mitch."""
    first, second = words_of(one), words_of(other)
    if len(first) < 2 or len(second) < 2:
        return bool(first) and first == second
    return first[1:] == second[1:] and (first[0].startswith(second[0]) or second[0].startswith(first[0]))
