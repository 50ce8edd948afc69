"""The tracking formats. The first in `PROVIDERS` that recognises a file reads it."""

import re
from pathlib import Path

from weakside.feeds.archives import JSON_SUFFIXES, bare_name, unpacked_name
from weakside.feeds.providers.base import Provider, first_file, read_by

JSON_START = re.compile(r'(\xef\xbb\xbf)?\s*(\{\s*["}]|\[\s*[\[{\]])')
SKILLCORNER_NAME = re.compile(r"(.*)_(tracking_data|game_data|dynamic_events)")
SPORTVU_KEY = re.compile('"(gameid|eventId|moments|visitor)"')
X_COLUMN = re.compile(r"(?i:(?<![a-z])x(?![a-z])|x_?(loc|pos)|(loc|pos|ball)_?x)|[a-z]X\b")


def is_json(path: Path, start: str) -> bool:
    return bool(JSON_START.match(start)) or unpacked_name(path).suffix.lower() in JSON_SUFFIXES


def mapping_beside(table: Path) -> dict[str, Path]:
    found = first_file(table.with_name(f"{bare_name(table)}.mapping.toml"), table.with_name("mapping.toml"))
    return {"mapping": found} if found else {}


def skillcorner_files(tracking: Path) -> dict[str, Path]:
    """Those of its `game_data`, `dynamic_events` and `aliases` that a tracking file has."""
    if not (name := SKILLCORNER_NAME.fullmatch(bare_name(tracking))):
        return {}
    found = {
        part: first_file(*(tracking.with_name(f"{name[1]}_{part}.json{packed}") for packed in ("", ".gz")))
        for part in ("game_data", "dynamic_events")
    }
    found["aliases"] = first_file(*(at / "player_id_aliases.csv" for at in tracking.resolve().parents[:3]))
    return {part: path for part, path in found.items() if path}


def skillcorner_tracking(path: Path) -> Path | None:
    name = SKILLCORNER_NAME.fullmatch(bare_name(path))
    if not name or name[2] == "tracking_data":
        return None
    packed = path.with_name(f"{name[1]}_tracking_data.jsonl.gz")
    return first_file(packed, packed.with_suffix("")) or packed


SKILLCORNER = Provider(
    lambda path, start: is_json(path, start) and '"frameIdx"' in start,
    skillcorner_files,
    read_by("skillcorner"),
    skillcorner_tracking,
)
SPORTVU = Provider(
    lambda path, start: is_json(path, start) and bool(SPORTVU_KEY.search(start)),
    lambda path: {},
    read_by("sportvu"),
)
MAPPED_TABLE = Provider(
    lambda path, start: not is_json(path, start) and bool(mapping_beside(path)),
    mapping_beside,
    read_by("mapped_table"),
)
SPORTVU_TABLE = Provider(
    lambda path, start: not is_json(path, start) and bool(X_COLUMN.search(start)),
    lambda path: {},
    read_by("sportvu_tables"),
)
PROVIDERS = (SKILLCORNER, SPORTVU, MAPPED_TABLE, SPORTVU_TABLE)


def provider_of(path: Path, start: str) -> Provider:
    """What nobody recognises goes to SportVU's readers, which say what it lacks."""
    usual = SPORTVU if is_json(path, start) else SPORTVU_TABLE
    return next((provider for provider in PROVIDERS if provider.recognises(path, start)), usual)
