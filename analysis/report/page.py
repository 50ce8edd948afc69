"""The report as one HTML page that needs no other file and no network."""

import re
from collections.abc import Callable, Iterable, Sequence

import jinja2

from weakside.analysis.report import (
    advice,
    costliest,
    defense,
    double_teams,
    lineups,
    overview,
    players,
    shot_maps,
    sources,
    space,
    teams,
)
from weakside.analysis.report.blocks import Section
from weakside.analysis.report.charts import chart_style
from weakside.analysis.tables.read import Analysis

SectionMaker = Callable[[Analysis], Section | None]
SECTIONS: tuple[SectionMaker, ...] = (
    overview.section,
    teams.section,
    players.section,
    lineups.section,
    defense.section,
    shot_maps.section,
    costliest.section,
    space.section,
    double_teams.section,
    advice.section,
    sources.section,
)


def build_sections(analysis: Analysis, makers: Iterable[SectionMaker] = SECTIONS) -> list[Section]:
    with chart_style():
        return [section for make in makers if (section := make(analysis))]


def render(analysis: Analysis, sections: Sequence[Section], kicker: str = "Weakside decision report") -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["anchor"] = lambda title: re.sub(r"\W+", "-", title.lower())
    environment.filters["kind"] = lambda block: type(block).__name__
    games, teams = len(analysis.games), analysis.sides["team_id"].n_unique()
    title = f"{games:,} games, {teams} teams"
    if games == 1:
        title = " at ".join(analysis.sides["team"].reverse())
    return environment.get_template("report.html").render(
        title=title,
        kicker=kicker,
        synthetic=analysis.games["synthetic"].sum(),
        games=games,
        sections=sections,
    )
