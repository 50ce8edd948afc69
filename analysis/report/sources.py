"""What the report was made from, and what its terms mean."""

import polars as pl

from weakside.analysis.measures.team_rates import ledger, rates
from weakside.analysis.report.blocks import Column, Note, Section, Table
from weakside.analysis.report.margin import PLAYED
from weakside.analysis.report.names import GAME, of_game
from weakside.analysis.tables.read import Analysis

TERMS = {
    "Value of a possession": "The points that it will still bring, by the value net.",
    "Opportunity": "A shot or a pass that is worth clearly more than playing on, and that players take in "
    "such a scene. With the paper's models: an EAV over the threshold for a second.",
    "Cost": "The points of the possession that a missed opportunity, a poor shot or a turnover gave up.",
    "Points added": "The change in the possession's value while a player had the ball, less a shot's luck.",
    "Shot making": "What shots scored beyond their odds, which allow for the shooter's record.",
    "†": "A measure that is not seen to repeat between odd and even games. It ranks nobody.",
    "EAV": "The odds that a pass arrives × the odds that the shot falls × 2 or 3.",
    "MOR": "Missed opportunity rate: the missed ones as a share of all.",
    "MOV": "Missed opportunity value: EAV above the threshold, summed over five readings a second.",
    "Delta": "A missed opportunity's peak EAV less the EAV of what the handler did next: not points lost.",
    "Hole": "Valuable floor that no attacker stands in, but that one would reach before any defender.",
}


def section(analysis: Analysis) -> Section:
    counts = rates(ledger(analysis), "game_id").select("game_id", "possessions", "opportunities")
    games = analysis.titles.join(analysis.games, on="game_id").join(counts, on="game_id", how="left")
    columns = [
        GAME,
        Column("game_id", "Id"),
        Column("coverage", "Clock tracked", ".0%", plays=None),
        Column("frames", "Frames", ",d", plays=None),
        Column("possessions", "Possessions", "d", plays=PLAYED),
        Column("opportunities", "Opportunities", "d", plays={"of": "opportunities"}),
        Column(
            "log_shots_matched",
            "Shots matched to play-by-play",
            "d",
            plays={"of": "shots", "where": "time!=null"},
        ),
        Column("log_shots_only_tracked", "Only in tracking", "d", "These count nowhere", plays=None),
        Column(
            "log_shots_only_logged", "Only in play-by-play", "d", plays={"of": "shots", "where": "time=null"}
        ),
    ]
    models = ", ".join(games["models"].drop_nulls().unique().sort()) or "not recorded"
    terms = pl.DataFrame({"term": list(TERMS), "meaning": list(TERMS.values())})
    return Section(
        "Data and terms",
        f"Models: {models}.",
        [
            Note(
                "A missed opportunity is not always a mistake. The models know nothing of the score, the "
                "play that was called or where the handler was looking: check the video before judging him."
            ),
            Table(
                "games",
                "Games",
                games.select(each.name for each in columns).sort("game_id"),
                columns,
                plays=of_game,
            ),
            Table("terms", "Terms", terms, [Column("term", "Term"), Column("meaning", "Meaning")]),
        ],
    )
