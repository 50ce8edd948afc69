"""Opportunities as Sportscode XML, which most video tools import."""

import re
from collections.abc import Iterable, Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import polars as pl

from weakside.analysis.tables.read import Analysis
from weakside.engine.errors import WeaksideError

LEAD_SECONDS, LAG_SECONDS = 4.0, 3.0  # to see a chance develop, and what was done instead
OFFSET = re.compile(r"(?:(?P<game>.+):)?(?P<period>\d+)=(?P<sign>-?)(?P<time>(?:\d+:){0,2}\d+(?:[.,]\d+)?)")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Offsets = dict[str, dict[int, float]]  # game -> period -> the second of the video at which it starts


def parse_offsets(analysis: Analysis, texts: Iterable[str]) -> Offsets:
    """Read `[GAME:]PERIOD=[[H:]M:]S`."""
    games = analysis.games["game_id"].to_list()
    offsets: Offsets = {}
    for text in texts:
        if not (match := OFFSET.fullmatch(re.sub(r"\s*=\s*", "=", text.strip()))):
            raise WeaksideError(f"an offset is written like 2=31:05 or GAME:2=1:02:30.5, not {text}")
        if not match["game"] and len(games) > 1:
            raise WeaksideError(f"with several games an offset names its game, as in {games[0]}:{text}")
        game, period = match["game"] or games[0], int(match["period"])
        if game not in games:
            raise WeaksideError(f"{analysis.folder} has no game {game}")
        if period not in _period_starts(analysis, game):
            raise WeaksideError(f"game {game} has no period {period}")
        parts = reversed(match["time"].replace(",", ".").split(":"))
        seconds = sum(float(part) * 60**place for place, part in enumerate(parts))
        offsets.setdefault(game, {})[period] = -seconds if match["sign"] else seconds
    return offsets


def sportscode_xml(analysis: Analysis, game_id: str, offsets: Mapping[int, float]) -> bytes:
    """A clip for each opportunity. From a period with an offset, the video is taken to run unbroken."""
    starts = _period_starts(analysis, game_id)
    shifts, shift = {}, -min(starts.values(), default=0)
    for period, start in starts.items():
        shifts[period] = shift = offsets[period] - start if period in offsets else shift

    root = Element("file")
    instances = SubElement(root, "ALL_INSTANCES")
    chances = (
        analysis.table("opportunities")
        .filter(game_id=game_id)
        .with_columns(analysis.team_name(), *map(analysis.player_name, ("handler_id", "player_id")))
    )
    for row in chances.iter_rows(named=True):
        start = row["time"] + shifts.get(row["period"] or 1, shift)
        end = start + (row["duration"] or 0) + LAG_SECONDS
        if end <= 0:  # before the video begins
            continue
        outcome = "missed" if row["missed"] else "taken"
        instance = _add(
            instances,
            "instance",
            ID=len(instances) + 1,
            start=f"{max(0, start - LEAD_SECONDS):.2f}",
            end=f"{end:.2f}",
            code=f"{row['team_id']}: {row['kind']} opportunity {outcome}",
        )
        labels = {
            "Team": row["team_id"],
            "Handler": row["handler_id"],
            "Open player": row["player_id"],
            "Kind": row["kind"],
            "Outcome": outcome,
            "Period": row["period"],
            "Peak EAV": row["peak_eav"],
            "Delta": row["delta"],
        }
        for group, text in labels.items():
            if text is not None:
                _add(instance, "label", group=group, text=f"{text:.2f}" if isinstance(text, float) else text)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document


def _period_starts(analysis: Analysis, game_id: str) -> dict[int, float]:
    """When each period's first tracked possession starts. A feed without periods is all the first."""
    possessions = analysis.table("possessions").filter(game_id=game_id)
    starts = possessions.group_by(pl.col("period").fill_null(1)).agg(pl.min("start_time"))
    return dict(starts.sort("start_time").iter_rows())


def _add(parent: Element, tag: str, **children: object) -> Element:
    element = SubElement(parent, tag)
    for name, text in children.items():
        SubElement(element, name).text = NOT_XML.sub("", str(text))
    return element
