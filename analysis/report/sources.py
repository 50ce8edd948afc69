"""What the report was made from, and what its terms mean."""

import polars as pl

from weakside.analysis.measures.team_rates import ledger, rates
from weakside.analysis.report.blocks import Column, Note, Section, Table
from weakside.analysis.tables.read import Analysis

TERMS = {
    "EAV": "The chance that a pass arrives × the chance that the shot falls × 2 or 3.",
    "Shot opportunity": "The handler's EAV is over the threshold for a second. Missed if he does not shoot.",
    "Pass opportunity": "A teammate's EAV is over the threshold, and the best of the five, for a second. "
    "Missed if the pass does not go to him while it lasts.",
    "MOR": "Missed opportunity rate: the missed ones as a share of all.",
    "MOV": "Missed opportunity value: EAV above the threshold, summed over five readings a second.",
    "Delta": "A missed chance's peak EAV less the EAV of what the handler did next. Unknown after a "
    "turnover, a whistle or a gap in the tracking.",
    "Points left on the table": "The largest delta among a possession's missed chances. It is a ceiling: the "
    "possession may have found a better shot later.",
    "Hole": "Valuable floor that no attacker stands in, but that one would reach before any defender.",
}


def section(analysis: Analysis) -> Section:
    counts = rates(ledger(analysis), "game_id").select("game_id", "possessions", "opportunities")
    games = analysis.titles.join(analysis.games, on="game_id").join(counts, on="game_id", how="left")
    columns = [
        Column("game", "Game"),
        Column("game_id", "Id"),
        Column("coverage", "Clock tracked", ".0%"),
        Column("frames", "Frames", ",d"),
        Column("possessions", "Possessions", "d"),
        Column("opportunities", "Opportunities", "d"),
        Column("log_shots_matched", "Shots matched to play-by-play", "d"),
        Column("log_shots_only_tracked", "Only in tracking", "d", "These count nowhere"),
        Column("log_shots_only_logged", "Only in play-by-play", "d"),
    ]
    models = ", ".join(games["models"].drop_nulls().unique().sort()) or "not recorded"
    terms = pl.DataFrame({"term": list(TERMS), "meaning": list(TERMS.values())})
    return Section(
        "Data and terms",
        f"Models: {models}. The measures follow “Leveraging expected action value to measure on-court "
        "decision-making skills in basketball”.",
        [
            Note(
                "A missed opportunity is not always a mistake. The models know nothing of the score, the "
                "play that was called or where the handler was looking: check the video before judging him."
            ),
            Table("games", "Games", games.select(each.name for each in columns).sort("game_id"), columns),
            Table("terms", "Terms", terms, [Column("term", "Term"), Column("meaning", "Meaning")]),
        ],
    )
