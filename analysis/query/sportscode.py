"""Plays as Sportscode XML, which most video tools import."""

import re
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import polars as pl
from polars import col, lit

from weakside.analysis.query.kinds import ENDINGS, KINDS, OPPORTUNITY_OUTCOME, in_words
from weakside.analysis.tables.read import Analysis
from weakside.engine.errors import WeaksideError

# The columns that become labels, and the group of each.
GROUPS = {
    "team": "Team",
    "handler": "Handler",
    "player": "Player",
    "passer": "Passer",
    "target": "Target",
    "open_player": "Open player",
    "play_type": "Play type",
    "kind": "Kind",
    "action": "Action",
    "action_player": "Handler",
    "screener": "Screener",
    "defender": "Defender",
    "coverage": "Coverage",
    "screener_coverage": "Screener coverage",
    "outcome": "Outcome",
    "made": "Made",
    "points": "Points",
    "period": "Period",
    "peak_eav": "Peak EAV",
    "delta": "Delta",
    "cost": "Cost",
}
OFFSET = re.compile(
    r"(?:(?P<game>.+):)?(?P<period>\d{1,2})=(?P<sign>-?)(?P<time>(?:\d+:){0,2}\d+(?:[.,]\d+)?)"
)
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Offsets = dict[str, dict[int, float]]  # game -> period -> the second of the video at which it starts


def parse_offsets(analysis: Analysis, texts: Iterable[str], chosen: Sequence[str] = ()) -> Offsets:
    """Read `[GAME:]PERIOD=[[H:]M:]S`. One that names no game is of the only one, or the only one `chosen`."""
    known = analysis.games["game_id"].to_list()
    games = chosen or known
    offsets: Offsets = {}
    for text in texts:
        if not (match := OFFSET.fullmatch(re.sub(r"\s*=\s*", "=", text.strip()))):
            raise WeaksideError(f"an offset is written like 2=31:05 or GAME:2=1:02:30.5, not {text}")
        if not match["game"] and len(games) > 1:
            raise WeaksideError(f"with several games an offset names its game, as in {games[0]}:{text}")
        game, period = match["game"] or games[0], int(match["period"])
        if game not in known:
            raise WeaksideError(f"no game {game}")
        if period not in _period_starts(analysis, [game])["video_period"]:
            raise WeaksideError(f"game {game} has no period {period}")
        parts = reversed(match["time"].replace(",", ".").split(":"))
        seconds = sum(float(part) * 60**place for place, part in enumerate(parts))
        offsets.setdefault(game, {})[period] = -seconds if match["sign"] else seconds
    return offsets


def in_video(analysis: Analysis, plays: pl.DataFrame, offsets: Offsets) -> pl.DataFrame:
    """With `video_start` and `video_end`. From a period with an offset, the video runs on unbroken."""
    given = pl.DataFrame(
        [(game, *offset) for game, periods in offsets.items() for offset in periods.items()],
        {"game_id": pl.String, "video_period": pl.Int64, "offset": pl.Float64},
        orient="row",
    )
    keys, first = ["game_id", "video_period"], pl.min("start_time").over("game_id")
    shift = (col("offset") - col("start_time")).forward_fill().over("game_id").fill_null(-first)
    shifts = (
        _period_starts(analysis, plays["game_id"].unique())
        .join(given, on=keys, how="left", maintain_order="left")
        .select(*keys, shift=shift)
    )
    return (
        plays.with_columns(video_period=col("period").fill_null(1))
        .join(shifts, on=keys, how="left", maintain_order="left")
        .with_columns(
            video_start=(col("clip_start") + col("shift")).clip(0), video_end=col("clip_end") + col("shift")
        )
        .drop("video_period", "shift")
    )


def sportscode_xml(analysis: Analysis, plays: pl.DataFrame, offsets: Offsets, of: str = "plays") -> bytes:
    """A timeline of one game's plays, less those that were not tracked or end before the video begins."""
    clips = in_video(analysis, plays, offsets).filter(col("video_start") < col("video_end"))
    groups = GROUPS
    what = pl.coalesce(*(name for name in ("play_type", "kind") if name in clips), lit(KINDS[of].singular))
    if of == "actions":
        what = col("kind")
    elif of == "opportunities":
        clips, groups = clips.with_columns(outcome=OPPORTUNITY_OUTCOME), GROUPS | {"player": "Open player"}
        what = pl.concat_str("kind", lit("opportunity"), "outcome", separator=" ", ignore_nulls=True)
    elif of == "plays":
        outcome = pl.coalesce(pl.when(holds).then(lit(name)) for name, holds in ENDINGS.items())
        clips = clips.with_columns(outcome=outcome)
    root = Element("file")
    instances = SubElement(root, "ALL_INSTANCES")
    for row in clips.with_columns(code=what).sort("video_start", maintain_order=True).iter_rows(named=True):
        instance = _add(
            instances,
            "instance",
            ID=len(instances) + 1,
            start=f"{row['video_start']:.2f}",
            end=f"{row['video_end']:.2f}",
            code=f"{row['team']}: {in_words(row['code'])}",
        )
        for column, group in groups.items():
            if (text := row.get(column)) is not None:
                _add(instance, "label", group=group, text=f"{text:.2f}" if isinstance(text, float) else text)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document


def _period_starts(analysis: Analysis, game_ids: Iterable[str]) -> pl.DataFrame:
    """When each period's first tracked possession starts. A feed without periods is all the first."""
    possessions = analysis.table("possessions").filter(col("game_id").is_in(list(game_ids)))
    starts = possessions.group_by("game_id", video_period=col("period").fill_null(1)).agg(
        pl.min("start_time")
    )
    return starts.sort("game_id", "start_time")


def _add(parent: Element, tag: str, **children: object) -> Element:
    element = SubElement(parent, tag)
    for name, text in children.items():
        SubElement(element, name).text = NOT_XML.sub("", str(text))
    return element
