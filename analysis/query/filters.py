"""The filters of the play query: one list for Python, REST and the command line. It imports nothing heavy."""

import difflib
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import urlencode

Query = dict[str, list[str]]
USUAL_PORT = 8001  # of `weakside open`: beside the live service's, and always the same, so that links last
MOST_VALUES = 5000  # in one query
LONGEST_VALUE = 200


class Filter(NamedTuple):
    value: str
    help: str
    flag: bool = False


FILTERS = {
    "of": Filter("TABLE", "What to list: plays (the default), possessions, actions, opportunities, shots..."),
    "game": Filter("ID", "In this game."),
    "team": Filter("TEAM", "The offense."),
    "opponent": Filter("TEAM", "The defense."),
    "player": Filter("NAME", "Who ended the play, unless a role is given."),
    "role": Filter(
        "ROLE", "The player's: finisher, handler, screener, defender, passer, open, any, on_floor."
    ),
    "handler": Filter("NAME", "Who ran the action that led to it."),
    "screener": Filter("NAME", "Who set the screen or gave the handoff."),
    "defender": Filter("NAME", "Who guarded the man who ended it."),
    "action_defender": Filter("NAME", "Who guarded the handler."),
    "screener_defender": Filter("NAME", "Who guarded the screener."),
    "lineup": Filter("NAMES", "All of these were on the floor, on offense."),
    "opponent_lineup": Filter("NAMES", "All of these were on the floor, on defense."),
    "play_type": Filter("TYPE", "Such as pick_handler, spot_up or transition."),
    "action": Filter("KIND", "What led to it, such as pick or drive."),
    "coverage": Filter("COVERAGE", "Of the screen, by either defender: such as over, switch or drop."),
    "screener_coverage": Filter("COVERAGE", "Of the screen, by the screener's defender."),
    "mismatch": Filter("SIZE", "The attacker was bigger or smaller than his defender."),
    "set": Filter("NAME", "The set that opened the possession."),
    "outcome": Filter("OUTCOME", "made, missed, shot, free_throws, turnover or scored."),
    "period": Filter("N", "Such as 4, or OT."),
    "clock": Filter("RANGE", "The game clock: 2:00 for a period's last two minutes, or 5:00-2:00."),
    "chance": Filter("N", "The part of the possession: 2 is a second chance."),
    "missed": Filter("", "The possession had a missed opportunity.", flag=True),
    "telling": Filter("", "Leave out garbage time and a period's last heave.", flag=True),
    "possession": Filter("GAME:N", "In this possession."),
    "where": Filter("TEST", "A test of any other column, such as points>=3."),
    "order": Filter("COLUMN", "To sort by; -COLUMN puts the largest first."),
}


def query_of(filters: Mapping[str, object]) -> Query:
    """Each filter's values as text, which is how a link and a command line give them."""
    from weakside.engine.errors import WeaksideError

    query = {}
    for keyword, given in filters.items():
        name = {"game_id": "game", "team_id": "team", "player_id": "player"}.get(keyword, keyword)
        if name not in FILTERS:
            nearest = difflib.get_close_matches(name[:LONGEST_VALUE], FILTERS, 1)
            hint = f"the nearest is {nearest[0]!r}" if nearest else f"there are {', '.join(FILTERS)}"
            raise WeaksideError(f"no filter is called {name[:LONGEST_VALUE]!r}; {hint}")
        if name == "clock" and isinstance(given, tuple):
            given = "-".join(map(str, given))
        values = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        texts = [str(each).lower() if isinstance(each, bool) else str(each).strip() for each in values]
        kept = [text for each, text in zip(values, texts, strict=True) if each is not None and text]
        if kept or not values:  # no choice among an empty list is met
            query[name] = list(dict.fromkeys(kept))
    lengths = [len(text) for texts in query.values() for text in texts]
    if len(lengths) > MOST_VALUES or max(lengths, default=0) > LONGEST_VALUE:
        raise WeaksideError(f"a query takes at most {MOST_VALUES:,} values, of {LONGEST_VALUE} characters")
    return query


def playlist_link(**filters: object) -> str:
    """Where `weakside open` and the service play these."""
    return f"/plays.html#{urlencode(query_of(filters), doseq=True)}"
