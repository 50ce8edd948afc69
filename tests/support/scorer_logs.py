"""One short stretch of play, as each kind of scorer writes it."""

import json

import polars as pl

from weakside.engine.matchup import Matchup, Player, Team

GAME, HOME, AWAY = "0021500001", "1610612737", "1610612765"
PEOPLE = {
    "7": ("Al", "Abe", "4", HOME),
    "8": ("Dan", "Porter Jr.", "00", HOME),
    "9": ("Ed", "Šarić", "0", HOME),
    "21": ("Bo", "Cole", "4", AWAY),
    "22": ("Cy", "Dunn", "12", AWAY),
}
MATCHUP = Matchup(
    *(
        Team(
            team, players=tuple(Player(i, f"{p[0]} {p[1]}", p[2]) for i, p in PEOPLE.items() if p[3] == team)
        )
        for team in (HOME, AWAY)
    )
)
FIELDS = ("game_clock", "kind", "team_id", "player_id", "made", "value", "detail", "other_player_id")
PLAYS = [
    (700, "shot", HOME, "7", True, 3, None, "8"),
    (681, "shot", AWAY, "21", False, 2, "blocked", "8"),
    (680, "rebound", AWAY, "22", None, None, "offensive", None),
    (675, "turnover", AWAY, "22", None, None, "bad_pass", "7"),
    (670, "foul", AWAY, "21", None, None, "shooting", "8"),
    (670, "free_throw", HOME, "8", False, 1, None, None),
    (670, "rebound", HOME, None, None, None, "dead_ball", None),
    (670, "substitution", HOME, "7", None, None, None, "9"),
    (670, "free_throw", HOME, "8", False, 1, "last", None),
    (669, "rebound", AWAY, None, None, None, "defensive", None),
    (645, "turnover", AWAY, None, None, None, "shot_clock", None),
    (645, "foul", AWAY, None, None, None, "technical", None),
    (645, "free_throw", HOME, "8", True, 1, "technical", None),
]

# Type, action, home's words, visitor's words, and the three people.
V2_PLAYS = [
    (1, 1, "Abe 25' 3PT Jump Shot (3 PTS) (Porter Jr. 1 AST)", None, 7, 8, 0),
    (2, 5, "Porter Jr. BLOCK (1 BLK)", "MISS Cole  Layup", 21, 0, 8),
    (4, 0, None, "Dunn REBOUND (Off:1 Def:0)", 22, 0, 0),
    (5, 1, "Abe STEAL (1 STL)", "Dunn Bad Pass Turnover (P1.T1)", 22, 7, 0),
    (6, 2, None, "Cole S.FOUL (P1.T1) (B.Kennedy)", 21, 8, 0),
    (3, 11, "MISS Porter Jr. Free Throw 1 of 2", None, 8, 0, 0),
    (4, 1, "HAWKS Rebound", None, int(HOME), 0, 0),
    (8, 0, "SUB: Saric FOR Abe", None, 7, 9, 0),
    (3, 12, "MISS Porter Jr. Free Throw 2 of 2", None, 8, 0, 0),
    (4, 0, None, "Pistons Rebound", int(AWAY), 0, 0),
    (5, 11, None, "Pistons Turnover: Shot Clock (T#2)", int(AWAY), 0, 0),
    (6, 11, None, None, 1277, 0, 0),
    (3, 16, "Porter Jr. Free Throw Technical (1 PTS)", None, 8, 0, 0),
]
V3_TYPES = {1: "Made Shot", 2: "Missed Shot", 3: "Free Throw", 4: "Rebound", 5: "Turnover", 6: "Foul"}
# Type, subtype, descriptor and qualifiers.
LIVE_PLAYS = [
    ("3pt", "Jump Shot", None, []),
    ("2pt", "Layup", "driving", ["pointsinthepaint"]),
    ("rebound", "offensive", None, []),
    ("turnover", "bad pass", None, []),
    ("foul", "personal", "shooting", ["2freethrow"]),
    ("freethrow", "1 of 2", None, []),
    ("rebound", "offensive", None, ["deadball", "team"]),
    ("substitution", "out", None, []),
    ("freethrow", "2 of 2", None, []),
    ("rebound", "defensive", None, ["team"]),
    ("turnover", "shot clock", None, ["team"]),
    ("foul", "technical", None, ["team"]),
    ("freethrow", "1 of 1", "technical", []),
]
FIBA_SUBTYPES = (
    "jumpshot layup offensive badpass personal 1of2 offensivedeadball out "
    "2of2 defensive 24sec coachTechnical 1of1"
)


def team_of(person):
    return int(PEOPLE[str(person)][3]) if str(person) in PEOPLE else None


def iso(clock):
    return f"PT{clock // 60:02}M{clock % 60:02}.00S"


def v2_rows():
    return [
        {
            "GAME_ID": GAME,
            "EVENTNUM": number,
            "EVENTMSGTYPE": kind,
            "EVENTMSGACTIONTYPE": action,
            "PERIOD": 1,
            "PCTIMESTRING": f"{play[0] // 60}:{play[0] % 60:02}",
            "HOMEDESCRIPTION": home,
            "VISITORDESCRIPTION": away,
            "PERSON1TYPE": 7 if first == 1277 else 4,
            "PLAYER1_ID": first,
            "PLAYER1_TEAM_ID": team_of(first),
            "PLAYER2_ID": second,
            "PLAYER2_TEAM_ID": team_of(second),
            "PLAYER3_ID": third,
        }
        for number, (play, (kind, action, home, away, first, second, third)) in enumerate(
            zip(PLAYS, V2_PLAYS, strict=True)
        )
    ]


def v3_rows():
    rows = []
    for number, (play, (kind, action, home, away, first, second, third)) in enumerate(
        zip(PLAYS, V2_PLAYS, strict=True)
    ):
        row = {
            "actionNumber": number,
            "clock": iso(play[0]),
            "period": 1,
            "teamId": team_of(first) or 0,
            "personId": first,
            "location": "h" if play[2] == HOME else "v",
            "description": away or home or "Stan Van Gundy Foul:T.FOUL (B.Kennedy)",
            "actionType": V3_TYPES.get(kind, "Substitution"),
            "subType": "Normal Rebound" if (kind, action) == (4, 1) else "",
        }
        rows.append(row)
        if home and away:
            stop = {"teamId": int(HOME), "personId": second or third, "location": "h", "description": home}
            rows.append(row | stop | {"actionType": ""})
    return rows


def live_rows():
    rows = []
    for (clock, kind, team, player, made, _, _, other), (action, how, descriptor, qualifiers) in zip(
        PLAYS, LIVE_PLAYS, strict=True
    ):
        row = {"clock": iso(clock), "period": 1, "teamId": int(team), "personId": int(player or 0)}
        row |= {"actionType": action, "subType": how, "descriptor": descriptor, "qualifiers": qualifiers}
        if made is not None:
            row["shotResult"] = "Made" if made else "Missed"
        part = "assist" if made else {"shot": "block", "turnover": "steal", "foul": "foulDrawn"}.get(kind)
        rows.append(row | ({f"{part}PersonId": int(other)} if other and part else {}))
        if other and part in ("block", "steal", None):
            second = {"personId": int(other), "teamId": team_of(other), "shotResult": None}
            rows.append(row | second | {"actionType": part or action, "subType": None if part else "in"})
    return [row | {"actionNumber": 99 - n, "orderNumber": 10_000 * n} for n, row in enumerate(rows)]


def fiba_reply():
    actions = []

    def add(clock, team, player, action, how="", **more):
        first, family, shirt, _ = PEOPLE.get(player, ("", "", "", None))
        actions.append(
            {"gt": f"{clock // 60:02}:{clock % 60:02}", "period": 1, "periodType": "REGULAR", "success": 1}
            | {"tno": 1 if team == HOME else 2, "pno": int(player or 0) % 6, "shirtNumber": shirt}
            | {"firstName": first, "familyName": family, "actionType": action, "subType": how}
            | {"actionNumber": len(actions) + 1, "previousAction": "", "qualifier": []}
            | more
        )

    for play, live, how in zip(PLAYS, LIVE_PLAYS, FIBA_SUBTYPES.split(), strict=True):
        clock, kind, team, player, made, _, detail, other = play
        add(clock, team, player, live[0], how, success=int(made is not False), qualifier=[detail or "x"])
        part = "assist" if made else {"shot": "block", "turnover": "steal", "foul": "foulon"}.get(kind)
        if other:
            add(
                clock,
                PEOPLE[other][3],
                other,
                part or kind,
                "" if part else "in",
                previousAction=len(actions),
            )
    shots = {"1": {"shot": []}, "2": {"shot": [{"actionNumber": 3, "x": 92.0, "y": 50.0}]}}
    return {"period": 1, "periodLength": 10, "tm": shots, "pbp": actions[::-1]}


def own_rows():
    return [{"period": 1, **dict(zip(FIELDS, play, strict=True))} for play in PLAYS]


def reply(actions, game_id=GAME):
    return json.dumps({"meta": {"version": 1}, "game": {"gameId": game_id, "actions": actions}}).encode()


def table(rows):
    flat = [{key: str(cell) if isinstance(cell, list) else cell for key, cell in row.items()} for row in rows]
    return pl.DataFrame(flat, infer_schema_length=None)
