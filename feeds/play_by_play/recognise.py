"""Telling play-by-play from other data by a glance at it."""

import re

# Any one of these groups of names, once case and the marks between words are gone.
SIGNS = (
    ("eventmsgtype",),  # V2
    ("eventtype", "homedescription"),  # V2 as hoopR names it
    ("actiontype", "period", "clock"),  # V3 and liveData
    ('"gameid"', '"actions"'),  # their replies, even before the first action
    ("periodlength", '"tm"'),  # FIBA LiveStats
    ("kind", "period", "clock", "made"),  # our own form
    ('"kind"', '"period"', '"gameclock"'),
)
POSITIONS = re.compile(r'"moments"|"frameidx"|xloc\b')


def looks_like_log(start: str) -> bool:
    """Whether a file is play-by-play, from its first few thousand characters or its columns' names."""
    text = re.sub(r"[ _.-]", "", start).lower()
    return any(all(name in text for name in names) for names in SIGNS) and not POSITIONS.search(text)
