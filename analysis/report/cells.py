"""A table's rows as HTML. A season has a million cells, which is too many for the template."""

from collections.abc import Callable
from functools import lru_cache
from html import escape

import polars as pl
from markupsafe import Markup

from weakside.analysis.report.blocks import Column, Filter, Row, Table, number
from weakside.analysis.tables.read import Analysis

PROSE = 40  # letters, beyond which a cell's text wraps


def table_rows(
    analysis: Analysis,
    table: Table,
    to_page: Callable[[str | None], str | None],
    to_plays: Callable[[Filter | None], str | None],
) -> Markup:
    other_names = _other_names(analysis)
    tops = {
        each.name: table.rows.select(pl.col(each.name).abs().max()).item()
        for each in table.columns
        if each.bar and not each.noisy
    }

    def cell(column: Column, row: Row) -> str:
        value, attributes = row[column.name], ""
        text = escape(column.show(value))
        if value is None:
            return f'<td class="number">{text}</td>' if column.format else f"<td>{text}</td>"
        if column.format:
            attributes = ' class="number"'
        elif len(text) > PROSE:
            attributes = ' class="prose"'
        order = row[column.order] if column.order else None if isinstance(value, str) else value
        if order is not None:
            attributes += f' data-value="{order:.9g}"'
        if top := tops.get(column.name):
            attributes += f' style="--bar:{abs(value) / top:.0%}"'
        if full := row[column.full] if column.full else other_names.get(value):
            attributes += f' title="{escape(full)}"'
        if column.page and (href := to_page(column.page(row))):
            text = f'<a href="{escape(href)}">{text}</a>'
        elif not (value == 0 and isinstance(value, int)) and (href := to_plays(table.plays_of(column, row))):
            text = f'<a class="plays" href="{escape(href)}">{text}</a>'
        if column.spread and row[column.spread] is not None:
            text += f" <small>±{number(row[column.spread], (column.format or '').lstrip('+'))}</small>"
        if column is table.columns[0] and table.opens and row[table.opens]:
            lines = "".join(f"<li>{escape(line)}</li>" for line in row[table.opens])
            text = f"<details><summary>{text}</summary><ul>{lines}</ul></details>"
        return f"<td{attributes}>{text}</td>"

    return Markup(
        "\n".join(
            ('<tr class="faint">' if table.faint and row[table.faint] else "<tr>")
            + "".join([cell(column, row) for column in table.columns])
            + "</tr>"
            for row in table.rows[: table.most].iter_rows(named=True)
        )
    )


@lru_cache(maxsize=1)
def _other_names(analysis: Analysis) -> dict[str, str]:
    """A team's name for its abbreviation and the reverse, and a game's title in full, for the search."""
    sides = analysis.sides
    games = sides.group_by("game_id").agg(pl.col("abbreviation", "team").reverse().str.join(" at "))
    pairs = pl.concat([sides.select("abbreviation", "team"), games.drop("game_id")]).rows()
    return dict(pairs) | {name: short for short, name in pairs}
