"""What the NBA's scorers say only in words: how a play came about, and who else had a part in it."""

import re
from collections.abc import Iterable, Sequence

from weakside.feeds.play_by_play.entries import Entry

# For a kind, each detail and the words that show it. The first match holds.
DETAILS = {
    "shot": {"blocked": r"\d blk\)"},
    "free_throw": {"technical": "technical", "last": "1 ?of ?1|2 ?of ?2|3 ?of ?3"},
    "turnover": {
        "bad_pass": "bad ?pass",
        "lost_ball": "lost ball",
        "offensive_foul": "foul turnover|offensive foul|illegal screen|swinging elbows",
        "shot_clock": "shot clock",
    },
    "foul": {
        "technical": r"\bt\.foul\b|\btech(nical)?\b|\bdelay\b|taunting|non-unsports|defense 3 second",
        "flagrant": "flagrant",
        "double": "double",
        "offensive": r"\boff\.foul|offensive",
        "shooting": r"\bs\.foul|shooting",
    },
}
STEAL_OR_BLOCK = re.compile(r"(?i)(?:^|; )([^;]+) (?:STEAL|BLOCK) \(\d+ (?:STL|BLK)\)(?:; )?")
ASSIST = re.compile(r"(?i)\(([^()]+) \d+ AST\)")
SUBSTITUTION = re.compile(r"(?i)SUB: (.+) FOR (.+)")
THREE_SECONDS = re.compile(r"(?i)Def\. 3 Sec ([^()]+)\)")
DOUBLE_FOUL = re.compile(r"(?i)Double \w+ - ([^,(]+)(?:\(\d+ PF\))?, ([^,(]+)")
REBOUNDS_SO_FAR = re.compile(r"(?i)(.*) REBOUND \(Off:(\d+) Def:(\d+)\)")
AFTER_NAME = re.compile(r"(?i) (?:\d+'|3PT|REBOUND \(|Free Throw|[PS]\.FOUL|Bad Pass|Lost Ball|Traveling)")
COUNTED = r"(?i)\d PTS\)|REBOUND \(Off|Turnover \(P\d"  # a play that is in the box score
NEEDED = "but only it tells what a shot was worth, or whether a free throw went in"
FEET = re.compile(r" (\d\d?)'(?: |$)")


def detail_of(kind: str, *texts: str | None) -> str | None:
    words = " ".join(filter(None, texts)).lower()
    return next((detail for detail, sign in DETAILS.get(kind, {}).items() if re.search(sign, words)), None)


def is_miss(description: str | None) -> bool:
    return bool(re.search(r"(?i)\bmiss\b", description or ""))


def shot_value(description: str | None) -> int:
    return 3 if "3pt" in (description or "").lower() else 2


def shot_feet(description: str | None) -> float | None:
    """The scorer leaves out a distance of 0, so a layup or a dunk with none is at the rim."""
    if found := FEET.search(description or ""):
        return float(found[1])
    return 0.0 if re.search(r"(?i)layup|dunk|\btip", description or "") else None


def from_player(entry: Entry) -> str:
    """The description from where it names the entry's player."""
    text = entry.description or ""
    if entry.kind == "substitution" and (found := SUBSTITUTION.match(text)):
        return found[2]
    if entry.kind == "foul" and (found := THREE_SECONDS.search(text)):
        return found[1]
    return re.sub(r"(?i)^(MISS|Jump Ball|SUB out:) ", "", STEAL_OR_BLOCK.sub("", text))


def player_name(entry: Entry) -> str | None:
    """The player as the scorer calls him, where the description shows where the name ends."""
    if entry.kind == "substitution":
        return found[2] if (found := SUBSTITUTION.match(entry.description or "")) else None
    text = from_player(entry)
    found = AFTER_NAME.search(text)
    return text[: found.start()] if found and "out of bounds" not in text.lower() else None


def other_name(entry: Entry) -> str | None:
    """Who assisted, blocked, stole the ball or came on."""
    pattern = SUBSTITUTION if entry.kind == "substitution" else ASSIST if entry.made else STEAL_OR_BLOCK
    return found[1] if (found := pattern.search(entry.description or "")) else None


def void_free_throws(entries: Sequence[Entry]) -> None:
    """A free throw lost to a violation has no name, MISS or points. The box score has it as a miss."""
    if any("PTS)" in (entry.description or "") for entry in entries):
        for entry in entries:
            if re.fullmatch(r"(?i)Free Throw[^(]*", entry.description or ""):
                entry.made = False


def count_rebounds(entries: Iterable[Entry]) -> None:
    """Tell a player's rebound by which of his running totals it raised, as the box score does."""
    totals: dict[tuple[str | None, str], tuple[int, int]] = {}
    for entry in entries:
        if entry.kind == "rebound" and (found := REBOUNDS_SO_FAR.match(entry.description or "")):
            who, now = (entry.team_id, entry.player_id or found[1]), (int(found[2]), int(found[3]))
            before = totals.get(who, (0, 0))
            raised = now[0] - before[0], now[1] - before[1]
            entry.detail = {(1, 0): "offensive", (0, 1): "defensive"}.get(raised)
            totals[who] = now
