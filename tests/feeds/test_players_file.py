import pytest

from weakside.engine.errors import WeaksideError
from weakside.engine.matchup import Matchup, Player, Team
from weakside.feeds import read_players, with_players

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
    "line 2: height is '9-Jun', not a number": CLEAN.replace(",81,", ",9-Jun,"),
    "line 2: weight is '100', not a weight in pounds": CLEAN.replace("220.5", "100"),
    "line 2: rim_made is '7000', more than rim_attempts": CLEAN.replace("700", "7000"),
    "line 2: rim_made is '-700', not a count": CLEAN.replace("700", "-700"),
    "no column rim_attempts": CLEAN.replace("rim_attempts", "rim_att"),
    "line 4: player_id is '7', as on an earlier line": CLEAN + "7,Cy,70,,,\n",
    "line 3: player_id is empty": CLEAN.replace("008", ""),
    "line 2: more cells than the header": CLEAN.replace("Nenê Abé", "Abé, Nenê"),
    "no column player_id": CLEAN.replace("player_id", "who"),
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
