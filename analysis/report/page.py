"""A page as HTML that needs no other file and no network."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

import jinja2

from weakside.analysis.report.blocks import Clip, Filter, Page, Section
from weakside.analysis.report.cells import table_rows
from weakside.analysis.report.court import DEPTH, court_path
from weakside.analysis.report.tracks import Track, clips_on, tracks_of
from weakside.analysis.tables.read import Analysis
from weakside.kernels.court import COURTS

SectionMaker = Callable[[Analysis], Section | None]


@dataclass(frozen=True)
class Site:
    """Where a page's links lead. `links` are the labels and hrefs of the navigation bar."""

    plays: Callable[[Filter], str | None] | None = None  # the href of a playlist
    links: Sequence[tuple[str, str]] = ()
    root: str = "/"  # what comes before the address of a page of the report
    here: str | None = None  # the href, among `links`, to mark as current


def build_sections(analysis: Analysis, makers: Iterable[SectionMaker]) -> list[Section]:
    from weakside.analysis.report.charts import chart_style  # a page with no chart needs no matplotlib

    with chart_style():
        return [section for make in makers if (section := make(analysis))]


def render_page(
    analysis: Analysis, page: Page, site: Site | None = None, tracks: Mapping[Clip, Track] | None = None
) -> str:
    """With no `site`, the page stands alone and links nowhere. `tracks` saves reading them for each page."""

    def to_page(address: str | None) -> str | None:
        return site.root + address if site and address else None

    def to_plays(plays: Filter | None) -> str | None:
        return site.plays(plays) if site and site.plays and plays is not None else None

    return _template().render(
        page=page,
        site=site,
        to_page=to_page,
        to_plays=to_plays,
        rows_of=partial(table_rows, analysis, to_page=to_page, to_plays=to_plays),
        tracks=tracks_of(analysis, clips_on(page)) if tracks is None else tracks,
        animated=bool(clips_on(page)),
        synthetic=analysis.games["synthetic"].sum(),
        games=len(analysis.games),
    )


def render(analysis: Analysis, sections: Sequence[Section], kicker: str = "Weakside report") -> str:
    """Sections about the whole folder, as a page that stands alone."""
    return render_page(analysis, Page(folder_title(analysis), sections, kicker))


def folder_title(analysis: Analysis) -> str:
    if len(analysis.games) == 1:
        return " at ".join(analysis.sides["team"].reverse())
    return f"{len(analysis.games):,} games, {analysis.sides['team_id'].n_unique()} teams"


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
    )
    environment.filters["anchor"] = lambda title: re.sub(r"\W+", "-", title.lower())
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.globals |= {"courts": COURTS, "court_path": court_path, "depth": DEPTH}
    return environment.get_template("report.html")
