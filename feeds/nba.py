"""The NBA's ids for games and teams."""

import re

from weakside.engine.matchup import Team

SHORT_GAME_ID = r"[1-6]\d\d0\d{4}"  # kind of game, season, number
FIRST_TEAM_ID = 1610612737
# In order of id.
TEAMS = (
    "ATL Atlanta Hawks, BOS Boston Celtics, CLE Cleveland Cavaliers, NOP New Orleans Pelicans, "
    "CHI Chicago Bulls, DAL Dallas Mavericks, DEN Denver Nuggets, GSW Golden State Warriors, "
    "HOU Houston Rockets, LAC Los Angeles Clippers, LAL Los Angeles Lakers, MIA Miami Heat, "
    "MIL Milwaukee Bucks, MIN Minnesota Timberwolves, BKN Brooklyn Nets, NYK New York Knicks, "
    "ORL Orlando Magic, IND Indiana Pacers, PHI Philadelphia 76ers, PHX Phoenix Suns, "
    "POR Portland Trail Blazers, SAC Sacramento Kings, SAS San Antonio Spurs, OKC Oklahoma City Thunder, "
    "TOR Toronto Raptors, UTA Utah Jazz, MEM Memphis Grizzlies, WAS Washington Wizards, "
    "DET Detroit Pistons, CHA Charlotte Hornets"
)
NBA_TEAMS = {
    str(number): Team(str(number), entry[4:], entry[:3])
    for number, entry in enumerate(TEAMS.split(", "), FIRST_TEAM_ID)
}


def game_id_of(text: str) -> str:
    """An NBA game id has ten digits, and a spreadsheet drops the two zeros that it starts with."""
    return "00" + text if re.fullmatch(SHORT_GAME_ID, text) else text


def is_game_id(text: str) -> bool:
    return bool(re.fullmatch(f"00{SHORT_GAME_ID}", text))


def is_team_id(text: str | None) -> bool:
    """The logs put a team's id where a player's would be. The WNBA's and G League's are alike."""
    return bool(text and re.fullmatch(r"161\d{7}", text))


def person_id(text: str | None) -> str | None:
    """The logs write 0 for nobody."""
    return None if text == "0" else text
