"""The headline figures."""

import polars as pl

from weakside.analysis.measures.player_rates import agreement, split_halves
from weakside.analysis.measures.team_rates import ledger, rates
from weakside.analysis.report.blocks import Block, Note, Section, Stat, Stats, number
from weakside.analysis.report.clouds import FEWEST_TEAMS
from weakside.analysis.report.teams import named_rates
from weakside.analysis.tables.read import Analysis

WHOLE_GAME = 0.95  # of the clock


def section(analysis: Analysis) -> Section:
    games = analysis.games
    threshold = " or ".join(f"{each:g}" for each in games["threshold"].drop_nulls().unique().sort())
    over = f"over {threshold} points" if threshold else "over the threshold"
    intro = (
        "Five times a second, each attacker gets an Expected Action Value (EAV): the points to expect if the "
        f"ball went to him now and he shot. An opportunity is a second or more with an EAV {over}."
    )
    if ledger(analysis).is_empty():
        return Section("Overview", intro, [Note("No live play was found in this tracking.")])
    blocks: list[Block] = []
    if len(games) == 1:
        teams = rates(ledger(analysis), "team_id").with_columns(team=analysis.team_name())
        blocks += [_figures(team, 1, team["team"]) for team in teams.sort("team").iter_rows(named=True)]
    else:
        totals = rates(ledger(analysis)).row(0, named=True)
        blocks.append(_figures(totals, 2 * len(games), "A team in one game, on average"))
        blocks += map(Note, _findings(analysis))
    if cautions := _cautions(games):
        blocks.append(Note(" ".join(cautions)))
    return Section("Overview", intro, blocks)


def _figures(totals: dict[str, float], team_games: int, title: str) -> Stats:
    def each(name: str, spec: str = ".1f" if team_games > 1 else ".0f") -> str:
        return number(totals[name] / team_games, spec)

    shot_mor, pass_mor = (number(totals[name], ".0%") for name in ("shot_mor", "pass_mor"))
    stats = [
        Stat(each("points"), "points", f"{number(totals['points_per_100'], '.0f')} per 100 possessions"),
        Stat(each("field_points"), f"from {each('shots')} shots", f"{each('expected', '.1f')} expected"),
        Stat(
            each("opportunities"),
            "opportunities",
            f"{each('shot_opportunities')} to shoot, {each('pass_opportunities')} to pass",
        ),
        Stat(number(totals["mor"], ".0%"), "of them missed", f"shot {shot_mor}, pass {pass_mor}"),
        Stat(each("left", ".1f"), "points left on the table", "by each possession's dearest miss"),
    ]
    return Stats(stats, title)


def _findings(analysis: Analysis) -> list[str]:
    findings = []
    for column, verb in (("team_id", "created"), ("defense_id", "conceded")):
        teams = named_rates(analysis, column).filter(~pl.col("small_sample")).sort("opportunities_per_100")
        if len(teams) >= FEWEST_TEAMS:
            fewest, most = (
                "{} ({:.0f})".format(*teams["team", "opportunities_per_100"].row(end)) for end in (0, -1)
            )
            findings.append(f"Opportunities {verb} per 100 possessions run from {fewest} to {most}.")
    if repeats := agreement(split_halves(analysis, "pass"), "mor"):
        findings.append(
            f"Is the share of pass opportunities that a player misses a skill? Between two halves of the "
            f"games, {repeats}: {repeats.verdict}."
        )
    return findings


def _cautions(games: pl.DataFrame) -> list[str]:
    cautions = games["caveat"].drop_nulls().unique().sort().to_list()
    coverage = games.select(pl.mean("coverage")).item()
    if coverage is not None and coverage < WHOLE_GAME:
        cautions.append(
            f"The tracking covers {coverage:.0%} of the game clock; only the scorer counts the rest."
        )
    if without := games["log_shots_matched"].null_count():
        which = "There is" if without == len(games) else f"For {without} of the games there is"
        cautions.append(f"{which} no play-by-play, so makes and points were read from the ball's track.")
    return cautions
