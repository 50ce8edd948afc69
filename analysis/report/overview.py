"""The front page of several games: the little that matters most, with the way to the rest."""

from weakside.analysis.measures.margins import team_games
from weakside.analysis.measures.team_rates import ledger
from weakside.analysis.report import addresses, costliest, games, players
from weakside.analysis.report.blocks import Block, Note, Page, Section
from weakside.analysis.report.margin import MEANING
from weakside.analysis.report.page import folder_title
from weakside.analysis.tables.read import Analysis

GAMES_SHOWN = 10


def page(analysis: Analysis) -> Page:
    if ledger(analysis).is_empty():
        return Page(folder_title(analysis), [Section("Overview", "", [games.NO_PLAY])])
    cautions = games.cautions(analysis.games)
    if old := team_games(analysis)["score"].null_count() // 2:
        cautions.append(f"{old} of the games {'was' if old == 1 else 'were'} {games.OLD}")
    results: list[Block] = [
        games.results_table(analysis, GAMES_SHOWN),
        *[Note(" ".join(cautions))] * bool(cautions),
    ]
    costly, leaders = costliest.costliest(analysis), players.leaders(analysis)
    costs: list[Block] = [
        games.figures(team_games(analysis), {}, "A team in one game, on average"),
        costliest.clips(costly),
    ]
    sections = [
        Section("Where the margins came from", MEANING, results, ("All games", addresses.GAMES)),
        Section(
            "What offenses gave away",
            f"{costliest.PRICES} {costliest.KEY}" * bool(len(costly)),
            costs,
            ("More plays", addresses.COSTLIEST),
        ),
        *[Section("Players", players.INTRO, leaders, ("All players", addresses.PLAYERS))] * bool(leaders),
    ]
    return Page(folder_title(analysis), sections)
