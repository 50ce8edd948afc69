import gzip
import json
import re
from collections import Counter

import polars as pl
import pytest
from msgspec.structs import replace

from tests.support.scorer_logs import (
    AWAY,
    FIELDS,
    GAME,
    HOME,
    MATCHUP,
    PLAYS,
    fiba_reply,
    live_rows,
    own_rows,
    reply,
    table,
    v2_rows,
    v3_rows,
)
from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Matchup, Player, Team
from weakside.feeds import read_play_by_play
from weakside.feeds.game import PLAY_BY_PLAY
from weakside.feeds.play_by_play.read import parse_play_by_play, unread_logs
from weakside.feeds.play_by_play.roster import with_roster


def as_json(document):
    return json.dumps(document).encode()


def as_csv(rows, rename=None):
    return (table(rows).rename(rename) if rename else table(rows)).write_csv().encode()


def snake(name):
    return re.sub("([A-Z])", r"_\1", name).lower()


def plays(content, matchup=MATCHUP):
    log = with_roster(parse_play_by_play(content), matchup)
    assert log.schema == PLAY_BY_PLAY
    return log.select(FIELDS).rows()


V2 = v2_rows()
HOOPR_V2 = {
    "EVENTMSGTYPE": "event_type",
    "EVENTMSGACTIONTYPE": "event_action_type",
    "PCTIMESTRING": "time_quarter",
}
HOOPR_LIVE = {"actionNumber": "event_num", "personId": "player1_id", "orderNumber": "order"}
FORMS = {
    "V2.csv": as_csv(V2),
    "V2 from hoopR.csv": as_csv(V2, HOOPR_V2),
    "V2.json": as_json(
        {"resultSets": [{"headers": list(V2[0]), "rowSet": [list(row.values()) for row in V2]}]}
    ),
    "V2 normalized.json": as_json({"PlayByPlay": V2}),
    "V3.json": reply(v3_rows()),
    "V3 in UTF-16.json": reply(v3_rows()).decode().encode("utf-16"),
    "V3.json.gz": gzip.compress(reply(v3_rows())),
    "V3.csv": as_csv(v3_rows()),
    "V3 with a line of spaces.csv": as_csv(v3_rows()).replace(b"\n", b"\n   \n", 1),
    "V3 from hoopR.csv": as_csv(v3_rows(), snake),
    "liveData.json": reply(live_rows()),
    "liveData out of order.json": reply(live_rows()[5:] + live_rows()[:5]),
    "liveData's actions.json": as_json(live_rows()),
    "liveData.csv": as_csv(live_rows()),
    "liveData from hoopR.csv": as_csv(live_rows(), lambda name: HOOPR_LIVE.get(name, snake(name))),
    "FIBA.json": as_json(fiba_reply()),
    "own.json": as_json({"game_id": GAME, "entries": own_rows()}),
    "own.jsonl": b"\n".join(map(as_json, own_rows())),
    "own.csv": as_csv(own_rows()),
    "own, newest first.csv": as_csv(own_rows()[::-1]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_entries(form, tmp_path):
    expected = list(PLAYS)
    if form.startswith("V3"):  # it does not say who was fouled
        expected[4] = (*PLAYS[4][:-1], None)
    assert plays(FORMS[form]) == expected
    (tmp_path / f"{GAME}.{form.partition('.')[2]}").write_bytes(FORMS[form])
    assert with_roster(read_play_by_play(tmp_path, GAME), MATCHUP).select(FIELDS).rows() == expected
    assert unread_logs(tmp_path) == []


def test_players_named_only_in_words_are_found_on_the_roster():
    nameless = table(V2).drop("PERSON1TYPE", "^PLAYER.*$").write_csv().encode()
    told = [play for play in plays(nameless) if play[1] != "foul"]
    assert told == [play for play in PLAYS if play[1] != "foul"]


def test_a_name_that_teammates_share_is_nobodys_until_an_initial_tells():
    twins = replace(
        MATCHUP, home=replace(MATCHUP.home, players=(*MATCHUP.home.players, Player("6", "Ty Abe")))
    )
    nameless = table(V2[:1]).drop("^PLAYER.*$").write_csv()
    assert plays(nameless.encode(), twins)[0][3] is None
    assert plays(nameless.replace("Abe", "T. Abe").encode(), twins)[0][3] == "6"


def test_an_assist_goes_to_the_namesake_whom_the_scorer_gives_no_initial():
    assisted, rebound = v3_rows()[0], v3_rows()[3] | {"teamId": int(HOME), "location": "h"}
    porters = [
        rebound | {"personId": person, "description": f"{name} REBOUND (Off:0 Def:1)"}
        for person, name in ((5, "M. Porter Jr."), (8, "Porter Jr."))
    ]
    assert parse_play_by_play(reply([assisted, *porters]))["other_player_id"][0] == "8"


def test_a_double_foul_is_charged_to_both():
    both = [(600, "foul", HOME, "8", None, None, "double"), (600, "foul", AWAY, "22", None, None, "double")]
    v2 = V2[4] | {
        "EVENTNUM": 50,
        "EVENTMSGACTIONTYPE": 10,
        "PCTIMESTRING": "10:00",
        "VISITORDESCRIPTION": None,
    }
    v2 |= {"PLAYER1_ID": 8, "PLAYER1_TEAM_ID": int(HOME), "PLAYER2_ID": 22, "PLAYER2_TEAM_ID": int(AWAY)}
    shared = {"actionNumber": 50, "clock": "PT10M00.00S", "period": 1, "teamId": int(HOME), "personId": 8}
    words = " Foul : Double Personal - Porter Jr. (1 PF), Dunn (1 PF) (B.Kennedy)"
    v3 = shared | {"actionType": "Foul", "subType": "Double Personal", "description": words}
    live = shared | {"actionType": "foul", "subType": "personal", "descriptor": "double", "orderNumber": 1e6}
    live |= {"foulDrawnPersonId": 22}
    answer = live | {"teamId": int(AWAY), "personId": 22, "foulDrawnPersonId": 8, "orderNumber": 2e6}
    logs = as_csv([*V2, v2]), reply([*v3_rows(), v3]), reply([*live_rows(), live]), reply([live, answer])
    for content in logs:
        assert [play[:-1] for play in plays(content) if play[0] == 600] == both


def test_a_free_throw_lost_to_a_violation_is_a_miss():
    lost = V2[8] | {"HOMEDESCRIPTION": "Free Throw 2 of 2"}
    assert plays(as_csv([V2[0], lost]))[1] == PLAYS[8]


def test_fiba_counts_overtime_from_one_and_has_assists_on_free_throws():
    reply = fiba_reply()
    last = reply["pbp"][0] | {"periodType": "OVERTIME", "gt": "00:01", "clock": "00:01:40"}
    assist = last | {"actionNumber": 99, "actionType": "assist", "shirtNumber": "0", "previousAction": 20}
    reply["pbp"][:1] = [assist, last]
    log = with_roster(parse_play_by_play(as_json(reply)), MATCHUP)
    assert log.select("period", "game_clock", "kind", "other_player_id").row(-1) == (
        5,
        1.4,
        "free_throw",
        "9",
    )


def renumbered(team, team_id, **changes):
    players = tuple(replace(player, id=f"p{player.id}", **changes) for player in team.players)
    return Team(team_id, players=players)


@pytest.mark.parametrize(
    ("form", "lacking"), [("FIBA.json", "name"), ("FIBA.json", "jersey"), ("V2.csv", "jersey")]
)
@pytest.mark.parametrize("neutral_floor", [False, True])
def test_a_tracking_with_ids_of_its_own_is_tied_by_jersey_or_name(form, lacking, neutral_floor):
    teams = [
        renumbered(MATCHUP.home, "A", **{lacking: None}),
        renumbered(MATCHUP.away, "B", **{lacking: None}),
    ]
    told = plays(FORMS[form], Matchup(*teams[:: -1 if neutral_floor else 1]))
    assert [play[2:4] for play in told] == [
        ("A" if p[2] == HOME else "B", p[3] and f"p{p[3]}") for p in PLAYS
    ]
    assert [play[-1] for play in told[:5]] == ["p8", "p8", None, "p7", "p8"]


def test_a_shirt_that_the_roster_lacks_keeps_a_line_of_its_own():
    short = replace(MATCHUP, away=replace(MATCHUP.away, players=MATCHUP.away.players[1:]))
    assert plays(FORMS["FIBA.json"], short)[1][3] == f"{AWAY}#4"


def test_a_log_of_other_teams_is_refused_by_their_names():
    celtics = replace(MATCHUP, away=replace(MATCHUP.away, id="1610612738"))
    with pytest.raises(
        WeaksideError, match=r"Detroit Pistons .* this game's are Atlanta Hawks .* Boston Celtics"
    ):
        plays(FORMS["V3.json"], celtics)
    with pytest.raises(WeaksideError, match="another game"):
        plays(FORMS["V3.json"], Matchup(Team("1", players=(Player("1", "Zed Zee"),)), Team("2")))


def test_a_log_by_shirts_that_fit_neither_roster_is_refused():
    rows = [
        own_rows()[0] | {"team_id": side, "player_id": f"#{n}"} for side in ("home", "away") for n in range(6)
    ]
    squads = [Team(t, players=tuple(Player(f"{t}{n}", jersey=str(n)) for n in range(4, 12))) for t in "AB"]
    with pytest.raises(WeaksideError, match="only 4 of its players fit"):
        plays(as_json(rows), Matchup(*squads))


def test_a_log_says_whose_it_is():
    assert parse_play_by_play(FORMS["V3.json"], "tonight")["game_id"].unique().to_list() == [GAME]
    assert parse_play_by_play(FORMS["FIBA.json"], GAME)["game_id"].is_null().all()
    with pytest.raises(WeaksideError, match=f"of game {GAME}, not of 0021500002"):
        parse_play_by_play(FORMS["V3.json"], "0021500002")


def test_a_live_log_is_empty_before_the_tip():
    assert plays(reply([])) == []


def own(**changes):
    return as_json([own_rows()[2], own_rows()[0] | changes])


REFUSED = {
    "is empty": b" ",
    "not whole JSON": FORMS["liveData.json"][:900],
    "not whole JSON: maximum recursion": b"[" * 100_000,
    "has no list of entries": b'{"message": "Forbidden"}',
    "is not play-by-play": b"player_id,height\n1,80\n",
    "cannot be unpacked": FORMS["V3.json.gz"][:200],
    "more than 8 MB": gzip.compress(bytes(9 << 20)),
    "more than 3,000 entries": as_json(own_rows() * 240),
    "entry 2: kind is 'dunk', not one of shot": own(kind="dunk"),
    "entry 2: made is empty": own(made=None),
    "entry 2: value is '4'": own(value=4),
    "entry 2: detail is 'offensive', but that of a shot": own(detail="offensive"),
    "entry 2: team_id is empty": own(team_id=None),
    "entry 2: period is '0'": own(period=0),
    "entry 2: game_clock is '700000'": own(game_clock=700_000),
    "has no field player_id": own().replace(b'"player_id', b'"shooter'),
    "shotResult is empty": reply([live_rows()[0] | {"shotResult": None}]),
    "actionType is 'Board', which is no kind of play": reply([v3_rows()[3] | {"actionType": "Board"}]),
    "description is '', but only it tells": reply([v3_rows()[0] | {"description": ""}]),
    "EVENTMSGTYPE is '1', with no description": as_csv([V2[0] | {"HOMEDESCRIPTION": None}]),
    "more than 80 players": as_json([own_rows()[0] | {"player_id": number} for number in range(81)]),
    "it has no EVENTMSGTYPE": b"[{}]",
    "not FIBA LiveStats as expected": b'{"pbp": [{"actionType": "2pt"}]}',
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_log_is_refused_with_the_cause(message):
    with pytest.raises(WeaksideError, match=message):
        parse_play_by_play(REFUSED[message])


def test_no_file_of_a_folder_is_passed_over_in_silence(tmp_path):
    (tmp_path / "notes.csv").write_text("who,what\nme,this\n")
    (tmp_path / f"{GAME}.json").write_text("<!DOCTYPE html><p>Access denied")
    (tmp_path / "players.csv").write_text("player_id,height\n1,80\n")
    (tmp_path / "game.csv").write_text("team_id,player_id,x_loc\n1,2,3\n")
    page, notes = unread_logs(tmp_path)
    assert f"{GAME}.json is a web page" in page
    assert "notes.csv is not play-by-play" in notes
    with pytest.raises(WeaksideError, match="is a web page"):
        read_play_by_play(tmp_path, GAME)


def box_score(log):
    lines = Counter()
    for row in log.iter_rows(named=True):
        team, player, other = row["team_id"], row["player_id"], row["other_player_id"]
        lines[team, player, "Points"] += row["value"] if row["made"] else 0
        lines[team, player, f"Rebounds{(row['detail'] or '').title()}"] += row["kind"] == "rebound"
        lines[team, player, "Turnovers"] += row["kind"] == "turnover"
        lines[team, player, "FoulsPersonal"] += row["kind"] == "foul"
        lines[team, other, "Assists"] += bool(row["made"])
        opponent = next(each for each in log["team_id"].drop_nulls().unique() if each != team)
        lines[opponent, other, "Steals"] += row["kind"] == "turnover"
        lines[opponent, other, "Blocks"] += row["detail"] == "blocked"
    return lines


def test_a_real_fiba_log_gives_the_box_score_that_comes_with_it(real_data):
    content = (real_data / "formats/play_by_play/fiba_livestats.json").read_bytes()
    lines = box_score(parse_play_by_play(content))
    for number, side in (("1", "home"), ("2", "away")):
        for player in json.loads(content)["tm"][number]["pl"].values():
            for name in [
                "Points",
                "ReboundsOffensive",
                "ReboundsDefensive",
                "Turnovers",
                "FoulsPersonal",
                "Assists",
                "Steals",
                "Blocks",
            ]:
                assert lines[side, f"#{player['shirtNumber']}", name] == player[f"s{name}"]


@pytest.mark.parametrize(
    ("name", "score"), [("v2_reply", [115, 126]), ("v3_reply", [116, 117]), ("live_data", [99, 125])]
)
def test_a_real_reply_agrees_with_its_own_running_totals(real_data, name, score):
    log = parse_play_by_play((real_data / f"formats/play_by_play/{name}.json").read_bytes())
    assert sorted(log.filter("made").group_by("team_id").agg(pl.sum("value"))["value"]) == score
    totals = {
        r"(\d+) AST": (pl.col("made"), "other_player_id"),
        r"Off:(\d+)": ((pl.col("kind") == "rebound") & (pl.col("detail") == "offensive"), "player_id"),
        r"Def:(\d+)": (pl.col("detail") == "defensive", "player_id"),
    }
    for pattern, (counted, who) in totals.items():
        told = pl.col("description").str.extract(pattern).cast(int)
        lines = log.filter(counted, told.is_not_null()).group_by(who).agg(pl.len(), told.max())
        assert len(lines) > 8
        assert lines["len"].to_list() == lines["description"].to_list()
