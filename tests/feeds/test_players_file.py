import polars as pl
import pytest

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Matchup, Player, Team
from weakside.feeds import read_players, with_players
from weakside.feeds.players import knows_nobody, players_for

CLEAN = "player_id,name,height,weight,rim_made,rim_attempts\n7,Nenê Abé,81,220.5,700,1313\n008,Bo,72,,,\n"
PLAYERS = {
    "7": Player("7", "Nenê Abé", height=81, weight=220.5, rim_made=700, rim_attempts=1313),
    "008": Player("008", "Bo", height=72),
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "players.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_players(tmp_path / "players.csv")

    return read


SAVED_AS = {
    "clean": CLEAN,
    "Windows-1252": CLEAN.encode("cp1252"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "German": CLEAN.replace(",", ";").replace("220.5", "220,5").replace("1313", "1.313"),
    "thousands": CLEAN.replace("1313", '"1,313"'),
    "title and headings": "Roster\n\n" + CLEAN.replace("player_id,name", "Player ID,Player Name"),
    "inches as typed": CLEAN.replace(",81,", ",6'9\",").replace(",72,", ", 6' 0\","),
    "heights made dates": CLEAN.replace(",81,", ",9-Jun,").replace(",72,", ",Jun-00,"),
    "heights made dates, day first": CLEAN.replace(",81,", ",06.09.2025,").replace(",72,", ",01.06.2000,"),
    "heights made ISO dates": CLEAN.replace(",81,", ",2025-06-09,").replace(",72,", ",2000-06-01 00:00:00,"),
    "feet and inches": CLEAN.replace(",81,", ",6-9,").replace(",72,", ',"6\'0""",'),
    "centimetres": CLEAN.replace("height", "Height (cm)")
    .replace(",81,", ",205.74,")
    .replace(",72,", ",182.88,"),
    "unknowns": CLEAN.replace(",,,", ",0,N/A,-"),
    "float ids and spaces": CLEAN.replace("7,Nenê Abé", " 7.0 , Nenê\xa0Abé "),
    "a row twice, and totals": CLEAN + "008,Bo,72,,,\n,,,,,\nTotal,,153,220.5,700,1313\n",
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it(read, form):
    assert read(SAVED_AS[form]) == PLAYERS


REFUSED = {
    "line 2: height is '206', not a height in inches": CLEAN.replace(",81,", ",206,"),
    "line 2: height is '6.9', not a height in inches": CLEAN.replace(",81,", ",6.9,"),
    "line 2: height is '7-Jun', which a spreadsheet made a date": CLEAN.replace(",81,", ",7-Jun,"),
    "line 2: height is '45817', which a spreadsheet made a date": CLEAN.replace(",81,", ",45817,"),
    "a column 'hieght': if that is height": CLEAN.replace("height", "hieght"),
    "a column 'Rim Atempts': if that is rim_attempts": CLEAN.replace("rim_attempts", "Rim Atempts"),
    "a column 'playr_id': if that is player_id": CLEAN.replace("player_id", "playr_id"),
    "(?i)line 2: FG3M is '1.5', an average": "PLAYER_ID,FG3M,FG3A\n7,1.5,4.0\n",
    "(?i)line 2: 3P is '1.5', an average": "Player,G,MP,3P,3PA\nAl Abe,70,2100,1.5,4.0\n",
    "line 2: weight is '100', not a weight in pounds": CLEAN.replace("220.5", "100"),
    "line 2: rim_made is '7000', more than rim_attempts": CLEAN.replace("700", "7000"),
    "line 2: rim_made is '-700', not a count": CLEAN.replace("700", "-700"),
    "no column rim_attempts": CLEAN.replace("rim_attempts", "rim_att"),
    "line 4: player_id is '7', as on an earlier line": CLEAN + "7,Cy,70,,,\n",
    "line 3: player_id is empty": CLEAN.replace("008", ""),
    "line 2: more cells than the header": CLEAN.replace("Nenê Abé", "Abé, Nenê"),
    "no column player_id": CLEAN.replace("player_id,name", "who,what"),
    "gives no player a name": "player_id,age\n7,30\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_read_is_named(read, message):
    with pytest.raises(WeaksideError, match=message):
        read(REFUSED[message])


def test_the_file_informs_the_rosters_and_adds_nobody():
    matchup = Matchup(Team("1", players=(Player("7", "N. Abe", "4", position="C"), Player("9"))), Team("2"))
    listed = PLAYERS | {"7": Player("7", "Nenê Abé", jersey="42", height=81)}
    informed = Player("7", "Nenê Abé", "4", height=81, position="C")
    assert with_players(matchup, listed) == Matchup(Team("1", players=(informed, Player("9"))), Team("2"))


ROSTERS = Matchup(
    Team("1", players=(Player("7", "Louis Abe", "4"), Player("9", "Nikola Jokic"))),
    Team("2", players=(Player("11", "Gary Trent Jr."),)),
)
SHOOTING = {"three_made": 120, "three_attempts": 320, "ft_made": 80, "ft_attempts": 160}
TWOS = {"two_made": 200, "two_attempts": 400}
BODY = {"height": 78, "weight": 210, "position": "G"}
# A file's text, and what it tells of Abe.
SOURCES = {
    "NBA roster": ("TeamID,PLAYER,NUM,POSITION,HEIGHT,WEIGHT,PLAYER_ID\n1,Louis Abe,4,G,6-6,210,7\n", BODY),
    "NBA bio": (
        "PLAYER_ID,PLAYER_NAME,PLAYER_HEIGHT,PLAYER_HEIGHT_INCHES,PLAYER_WEIGHT\n7,Louis Abe,6-6,78,210\n",
        {"height": 78, "weight": 210},
    ),
    "NBA index": (
        "PERSON_ID,PLAYER_LAST_NAME,PLAYER_FIRST_NAME,POSITION,HEIGHT,WEIGHT\n7,Abe,Louis,G,6-6,210\n",
        BODY,
    ),
    "NBA totals": (
        "PLAYER_ID,FGM,FGA,FG3M,FG3A,FG3_PCT,FTM,FTA,FTA_RANK\n7,320,720,120,320,.375,80,160,9\n",
        SHOOTING | TWOS,
    ),
    "NBA averages": ("PLAYER_ID,GP,MIN,FG3M,FG3A,FTM,FTA\n7,80,31.5,1.5,4.0,1.0,2.0\n", SHOOTING),
    "NBA career, with a trade": (
        "PLAYER_ID,SEASON_ID,TEAM_ABBREVIATION,FG3M,FG3A,FTM,FTA\n7,2013-14,HAR,20,20,0,60\n"
        "7,2014-15,HAR,60,100,40,50\n7,2014-15,SUM,40,200,40,50\n7,2014-15,TOT,100,300,80,100\n",
        SHOOTING,
    ),
    "a season's counts, repeated for each game": (
        "game_id,player_id,FG3M,FG3A,FTM,FTA\n1,7,120,320,80,160\n2,7,120,320,80,160\n",
        SHOOTING,
    ),
    "a trade with no total": (
        "player_id,team,FG3M,FG3A,FTM,FTA\n7,HAR,100,300,40,80\n7,FOX,20,20,40,80\n",
        SHOOTING,
    ),
    "Basketball-Reference roster": (
        "No.,Player,Pos,Ht,Wt,Birth Date,,Exp,Player-additional\n"
        "4,Lou Abe (TW),G,6-6,210,May 9 1998,us,R,abelo01\n",
        BODY,
    ),
    "Basketball-Reference totals": (
        "Rk,Player,Team,G,FG,FGA,FG%,3P,3PA,3P%,FT,FTA,FT%,Player-additional\n"
        "1,Louis Abe*,2TM,80,320,720,.444,120,320,.375,80,160,.500,abelo01\n"
        "1,Louis Abe*,HAR,50,300,700,.429,110,310,.355,70,150,.467,abelo01\n"
        "1,Louis Abe*,SUM,30,20,20,1.000,10,10,1.000,10,10,1.000,abelo01\n"
        ",League Average,,,,,.467,,,.360,,,.780,-9999\n",
        SHOOTING | TWOS,
    ),
    "hoopR box scores, whose ids are ESPN's": (
        "game_id,athlete_id,athlete_display_name,three_point_field_goals_made,three_point_field_goals_attempted\n"
        "401,9,Louis Abe,1,4\n402,9,Louis Abe,2,5\n403,9,Louis Abe,NA,NA\n"
        "404,7,Nikola Jokić,0,1\n404,8,Gary Trent,0,1\n",
        {"three_made": 3, "three_attempts": 9},
    ),
    "hoopR roster": (
        'athlete_id,full_name,position_abbrev,height,weight\n9,Louis Abe,G,"6\' 6""",210 lbs\n',
        BODY,
    ),
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_file_as_the_usual_sources_write_it(read, source):
    text, known = SOURCES[source]
    informed = with_players(ROSTERS, read(text))
    assert informed.home.players == (Player("7", "Louis Abe", "4", **known), Player("9", "Nikola Jokic"))


def test_the_columns_used_and_not_used_are_told(read):
    summary = read("PLAYER_ID,PLAYER_NAME,AGE,FG3M,FG3A,Tall\n7,Al Abe,30,1,2,80\n").summary
    assert "Columns used: PLAYER_ID, PLAYER_NAME, FG3M, FG3A. Not used: AGE, Tall." in summary


def test_a_name_that_two_players_share_informs_neither(read):
    players = read("Player,Ht,Player-additional\nLouis Abe,6-6,abelo01\nLouis Abe,7-0,abelo02\n")
    assert with_players(ROSTERS, players) == ROSTERS
    assert knows_nobody(players, ROSTERS)


def test_a_file_beside_the_games_is_used_unless_one_is_given(tmp_path):
    (tmp_path / "game.json").write_text("{}")
    for table in ("games", "players"):  # as an analysis into this folder leaves them
        pl.DataFrame({"player_id": ["1"], "height": [80]}).write_parquet(tmp_path / f"{table}.parquet")
    assert players_for(None, [tmp_path]) == {}
    (tmp_path / "players.csv").write_text(CLEAN, encoding="utf-8")
    (tmp_path / "given.csv").write_text("player_id,height\n1,80\n")
    assert players_for(None, [tmp_path]) == players_for(None, [tmp_path / "game.json"]) == PLAYERS
    assert list(players_for(tmp_path / "given.csv", [tmp_path])) == ["1"]
    (tmp_path / "players.csv").write_text("salary\n1\n")
    unread = players_for(None, [tmp_path])
    assert not unread
    assert "players.csv is not a players file" in unread.summary
