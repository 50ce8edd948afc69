"""A comparison, for the terminal."""

import json
from collections.abc import Iterator

from pydantic import BaseModel
from rich.console import Console
from rich.table import Table

from weakside.analysis.whatif.policy import Policy
from weakside.analysis.whatif.results import Comparison, Estimate, Figures, Found, Seasons
from weakside.analysis.whatif.states import REGIONS

# Each figure's label and decimals.
ROWS = {
    "points_per_100_possessions": ("Points per 100 possessions", 2),
    "points_per_100": ("Points per 100 plays", 2),
    "points_per_shot": ("Points per shot", 3),
    "turnovers_per_100": ("Turnovers per 100", 2),
    "shots_per_100": ("Shots per 100", 2),
    "trips_per_100": ("Trips to the line", 2),
} | {region: (f"% {region.replace('_', ' ')}", 1) for region in REGIONS}
BARS = " ▁▂▃▄▅▆▇█"


def figure_of(figures: Figures, name: str) -> float:
    return 100 * figures.shot_mix[name] if name in REGIONS else float(getattr(figures, name))


def heading(result: Comparison) -> str:
    games = f"{result.games} game{'s' * (result.games != 1)}"
    return ": ".join(filter(None, [f"{result.team} ({games}, {result.plays:,} plays)", result.policy]))


def show(result: Comparison, policy: Policy) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(heading(result), style="bold")
    table = Table("", box=None, pad_edge=False)
    for title in ("Before", "After", "Change"):
        table.add_column(title, justify="right")
    for name, (label, decimals) in ROWS.items():
        levels = [_cell(each, name, f".{decimals}f") for each in (result.before, result.after)]
        table.add_row(label, *levels, _cell(result.change, name, f"+z.{decimals}f"))
    console.print()
    console.print(table)
    console.print("\n± is a 95% interval: what these games leave in doubt.")
    if result.real_rating is not None:
        console.print(f"In these games the team scored {result.real_rating:.1f} per 100 possessions.")
    if result.probability_better is not None:
        odds = min(max(result.probability_better, 0.01), 0.99)
        console.print(f"The change is {odds:.0%} likely to score more per 100 possessions.")
    if result.seasons:
        console.print("\n".join(_histograms(result.seasons)))
    if result.found is not None:
        console.print("\n".join(_rules(result.found, policy)), soft_wrap=True)
    for note in result.notes:
        console.print(f"\n{note}", style="dim")


def _cell(estimate: Estimate, name: str, style: str) -> str:
    value = figure_of(estimate, name)
    return f"{value:{style}} ± {figure_of(estimate.high, name) - value:{style.lstrip('+')}}"


def _histograms(seasons: Seasons) -> Iterator[str]:
    yield f"\nPoints per 100 plays in {seasons.seasons:,} simulated seasons of {seasons.plays:,} plays"
    tallest = max(seasons.before.counts + seasons.after.counts)
    for label, spread in (("Before", seasons.before), ("After", seasons.after)):
        bars = "".join(BARS[round(count / tallest * (len(BARS) - 1))] for count in spread.counts)
        yield f"{label:<7}{bars}  95% between {spread.low:.1f} and {spread.high:.1f}"
    yield f"{'':<7}{seasons.edges[0]:<6.1f}{seasons.edges[-1]:>{len(seasons.edges) - 7}.1f}"


def _rules(found: list[Found], policy: Policy) -> Iterator[str]:
    """The whole policy, so that the file gives the same answer."""
    if not found:
        yield "\nThe search found no rule that helps."
        return
    yield "\nThe best rules found, as a policy file, with each one's points per 100 possessions:"
    yield "shots = ["
    yield from (f"  {_inline(rule)}," for rule in policy.shots)
    yield from (f"  {_inline(each.rule)},  # {each.points_per_100_possessions:+.2f}" for each in found)
    yield "]"
    for key, rules in (("passes", policy.passes), ("out", policy.out)):
        if rules:
            yield f"{key} = [{', '.join(map(_inline, rules))}]"


def _inline(rule: BaseModel) -> str:
    keys = rule.model_dump(exclude_defaults=True, by_alias=True).items()
    written = ", ".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys)
    return f"{{ {written} }}"
