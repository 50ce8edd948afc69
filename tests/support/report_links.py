"""The filters behind a report's numbers, tried against the play query."""

from weakside.analysis.query.filters import query_of
from weakside.analysis.query.search import Search
from weakside.analysis.report.blocks import Bars, Clips, CourtMap, Stats, Table
from weakside.analysis.report.pages import page_at

# Whole numbers that are not a count of tracked plays.
OTHERWISE = {"points", "score", "margin", "minutes", "Points"}
BY_THE_SCORER = {("teams", "possessions"), ("defense", "possessions"), ("games", "possessions")}


def links_of(block, rows):
    """The place of each number, its filter, and the count of plays that it states, if it states one."""
    match block:
        case Stats(stats=items) | Bars(bars=items) | Clips(clips=items):
            yield from ((repr(each), each.plays, None) for each in items)
        case CourtMap():
            yield block.title, block.plays, int(block.subtitle.split()[0].replace(",", ""))
        case Table():
            for row in block.rows.head(rows).to_dicts():
                for column in block.columns:
                    value, place = row[column.name], (block.name, column.name)
                    if column.format == "s" and block.name != "ends":  # a count, or made of attempted
                        value = int(value.split("–")[-1])
                    counts = not OTHERWISE & {column.name, row.get("label")} and place not in BY_THE_SCORER
                    yield place, block.plays_of(column, row), value if counts and type(value) is int else None


def faults_of(analysis, addresses, rows=12):
    """How many counts were compared, and those that differ. A filter that is refused raises."""
    compared, faults = 0, []
    for address in addresses:
        for block in page_at(analysis, address).blocks:
            for place, plays, count in links_of(block, rows):
                if plays is not None:
                    found = len(Search(analysis, query_of(plays)).rows)
                    compared += count is not None
                    faults += [(address, place, plays, count, found)] * (count not in (None, found))
    return compared, faults
