"""Expected against actual points from the field: figure 5 of the EAV paper, or one game's running totals."""

import polars as pl

from weakside.analysis.measures.bootstrap import correlation
from weakside.analysis.measures.team_rates import ledger, rates, ratio, scored_shots
from weakside.analysis.report import charts
from weakside.analysis.report.blocks import Chart, number
from weakside.analysis.tables.read import Analysis

MOSTLY_TRACKED, FEWEST_GAMES = 0.8, 10


def team_games(analysis: Analysis) -> tuple[pl.DataFrame, str]:
    """Each team's totals in each game, and a sentence if some games were left out.

    Totals of part of a game would mostly show how much of it was tracked.
    """
    totals = rates(ledger(analysis), "game_id", "team_id").filter(pl.col("shots") > 0)
    whole = analysis.games.filter(pl.col("coverage") >= MOSTLY_TRACKED)
    if not FEWEST_GAMES <= len(whole) < len(analysis.games):
        return totals, ""
    which = f" Only the {len(whole)} games with {MOSTLY_TRACKED:.0%} or more of the clock tracked."
    return totals.join(whole, on="game_id", how="semi", maintain_order="left"), which


def expected_against_actual(analysis: Analysis) -> list[Chart]:
    if len(analysis.games) == 1:
        shots = scored_shots(analysis).drop_nulls("expected").with_columns(team=analysis.team_name())
        shots = shots.sort("team", "time")
        teams = shots.partition_by("team_id")
        top = max((max(rows["points"].sum(), rows["expected"].sum()) for rows in teams), default=0)
        return [_running(rows, 1.05 * float(top)) for rows in teams]
    games, which = team_games(analysis)
    if games.is_empty():
        return []
    games = with_adjusted_points(games).with_columns(team=analysis.team_name())
    per_shot = correlation(games["expected_per_shot"].to_numpy(), games["points_per_shot"].to_numpy())
    raw = (
        f"Each dot is a team's game. More shots raise both figures; per shot, r = {number(per_shot, '.2f')}."
    )
    adjusted = (
        "The paper's correction, by each team's field-goal percentage in its other games. "
        "With few games a team, it adds noise."
    )
    return [
        _scatter(games, "expected", "Expected against actual points", raw + which),
        _scatter(games, "expected_adjusted", "The same, adjusted for team shooting", adjusted),
    ]


def with_adjusted_points(games: pl.DataFrame) -> pl.DataFrame:
    """Equation 7. A game's own shooting is left out, or it would predict itself."""
    made, shots = (pl.sum(name).over("team_id") - pl.col(name) for name in ("made", "shots"))
    shooting = ratio(made, shots)
    z = ratio(shooting - shooting.mean(), shooting.std()).fill_null(0)
    return games.with_columns(expected_adjusted=pl.col("expected") + z * pl.std("expected"))


def _scatter(games: pl.DataFrame, column: str, title: str, caption: str) -> Chart:
    drawn = charts.figure("half", 380)
    axes = drawn.subplots()
    points = axes.scatter(games["field_points"], games[column], 28, alpha=0.6, linewidths=0)
    facts = games.select("team", "game_id", "field_points", column).iter_rows()
    charts.add_tooltips(points, ["{}, game {}: {} scored, {:.0f} expected".format(*each) for each in facts])
    axes.set(xlabel="Points scored from the field", ylabel="Expected from those shots")
    charts.diagonal(axes)
    r = number(correlation(games["field_points"].to_numpy(), games[column].to_numpy()), ".2f")
    scored, expected = (number(games[name].mean(), ".1f") for name in ("field_points", column))
    return charts.chart(drawn, title, caption, f"r = {r}; on average {scored} scored and {expected} expected")


def _running(shots: pl.DataFrame, top: float) -> Chart:
    drawn = charts.figure("half", 260)
    axes = drawn.subplots()
    for column, label, colour in (("expected", "Expected", charts.FAINT), ("points", "Scored", charts.BLUE)):
        totals = [0, *shots[column].cum_sum()]
        axes.step(range(len(totals)), totals, where="post", color=colour, linewidth=2, label=label)
    axes.set(
        xlabel="Tracked shots, in order",
        ylabel="Points from the field",
        xlim=(0, len(shots) + 1),
        ylim=(0, top),
    )
    axes.locator_params(integer=True)
    axes.legend(loc="upper left", reverse=True)
    totals_text = f"{shots['points'].sum()} scored, {shots['expected'].sum():.1f} expected"
    return charts.chart(drawn, f"{shots['team'][0]}: expected against actual points", subtitle=totals_text)
