"""The rule for any table of teams or players: a measure that does not repeat ranks nobody."""

from collections.abc import Sequence
from dataclasses import replace

from weakside.analysis.measures.repeats import Repeats, holds
from weakside.analysis.report.blocks import Table


def ranked(
    table: Table, repeats: Repeats, neutral: str, by: str | None = None, lowest_first: bool = False
) -> Table:
    """`table` comes in a neutral order, which `neutral` names. It is ordered `by` a measure if that repeats.

    Every column of fractions is taken for a measure, and one that `repeats` lacks for unchecked. A column
    that is unknown throughout is not shown.
    """
    known = [each for each in table.columns if table.rows.is_empty() or table.rows[each.name].count()]
    measures = {each.name: each for each in known if table.rows.schema[each.name].is_float()}
    noisy = [name for name in measures if not holds(repeats.get(name))]
    rows, caption = table.rows, f"In order of {neutral}."
    if by in measures and by not in noisy:
        last = [table.faint] if table.faint else []
        descending = [False] * len(last) + [not lowest_first]
        rows = rows.sort(*last, by, descending=descending, nulls_last=True, maintain_order=True)
        caption = (
            f"In order of “{measures[by].label}”, which repeats between odd and even games: {repeats[by]}."
        )
    if noisy:
        checked = any(repeats.get(name) for name in noisy)
        why = "Not seen to repeat" if checked else "Too few games to check that it repeats"
        caption += f" † {why} between odd and even games, so it ranks nobody."
    columns = [
        replace(each, noisy=each.name in noisy, help=_with_check(each.help, repeats, each.name))
        for each in known
    ]
    return replace(table, rows=rows, columns=columns, caption=f"{table.caption} {caption}".strip())


def unnamed(measures: Sequence[str]) -> str:
    """Why a chart of these measures does not say who is who."""
    return f"Nobody is named. Not seen to repeat between odd and even games: {'; '.join(measures)}."


def _with_check(help: str, repeats: Repeats, name: str) -> str:
    found = repeats.get(name)
    return f"{help}. Odd against even games: {found}".removeprefix(". ") if found else help
