import gzip
import subprocess
import sys
import zipfile

import py7zr
import pytest

from tests.support.game_files import assert_same_frames, long_table, sportvu_json
from weakside.engine.errors import WeaksideError
from weakside.feeds import find_games, read_game, read_players


def pack(path, members):
    if path.suffix == ".gz":
        path.write_bytes(gzip.compress(*members.values(), 1))
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
    else:
        with py7zr.SevenZipFile(path, "w", filters=[{"id": py7zr.FILTER_LZMA2, "preset": 0}]) as archive:
            for name, content in members.items():
                archive.writestr(content, name)
    return path


@pytest.fixture
def text(clip, moments):
    return sportvu_json(clip, moments).encode()


@pytest.mark.parametrize("suffix", [".7z", ".zip", ".gz"])
def test_a_packed_game_is_read_and_a_broken_archive_is_named(tmp_path, clip, text, suffix):
    path = pack(tmp_path / f"game{suffix}", {"season/game.json": text})
    assert_same_frames(read_game(path).frames, clip.frames)
    whole = path.read_bytes()
    for broken in (whole[:2000], whole[:2000] + bytes(100) + whole[2100:]):
        path.write_bytes(broken)
        with pytest.raises(WeaksideError, match="cannot be unpacked"):
            read_game(path)


def test_an_archive_writes_nothing_wherever_its_names_point(tmp_path, clip, text, monkeypatch):
    folder = tmp_path / "in"
    folder.mkdir()
    monkeypatch.chdir(folder)
    for name in ("../escaped.json", str(tmp_path / "escaped.json")):
        path = pack(folder / "game.zip", {name: text, "__MACOSX/._game.json": b"x"})
        assert_same_frames(read_game(path).frames, clip.frames)
    read_game(pack(folder / "game.7z", {"deep/game.json": text}))
    assert {path.name for path in tmp_path.rglob("*")} == {"in", "game.zip", "game.7z"}


@pytest.mark.parametrize("suffix", [".7z", ".zip", ".gz"])
def test_an_archive_does_not_unpack_past_the_limit(tmp_path, suffix):
    with pytest.raises(WeaksideError, match="more than 32 MB"):
        read_players(pack(tmp_path / f"players{suffix}", {"players.csv": bytes(33 << 20)}))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "game.json").open("wb") as file:
        file.truncate(2**31)
    with pytest.raises(WeaksideError, match="more than 1,024 MB"):
        read_game(tmp_path / "game.json")


@pytest.mark.parametrize(
    ("name", "members", "message"),
    [
        ("game.7z", {}, "^No tracking in"),
        ("game.zip", {}, "^No tracking in"),
        ("game.7z", {"a.json": b"{}", "b.json": b"{}"}, "packs 2 files"),
        ("game.zip", {"[Content_Types].xml": b"", "xl/workbook.xml": b""}, "not a readable workbook"),
    ],
)
def test_an_archive_that_is_not_one_game_is_named(tmp_path, name, members, message):
    with pytest.raises(WeaksideError, match=message):
        read_game(pack(tmp_path / name, members))


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "^No tracking in"), (b"\n\n<!DOCTYPE html>", "a web page"), (bytes(range(256)), "is not SportVU")],
    ids=["empty", "page", "binary"],
)
def test_a_file_that_is_not_data_is_named(tmp_path, content, message):
    (tmp_path / "game.7z").write_bytes(content)
    with pytest.raises(WeaksideError, match=message):
        read_game(tmp_path / "game.7z")


def test_a_folder_gives_its_games_broken_ones_too_and_nothing_else(tmp_path, moments, text):
    table = long_table(moments[:2])
    games = {
        "a.JSON": text,
        "b.7z": b"broken",
        "c.csv": table.write_csv().encode(),
        "empty.csv": b"",
        "may/d.json": text,
    }
    others = {
        "players.csv": b"player_id,name\n1,Xavier Cox\n",
        "logs/0021500001.csv.gz": gzip.compress(b"GAME_ID,EVENTMSGTYPE,x\n1,2,3\n"),
        "settings.json": b'{"theme": "dark"}',
        "notes.md": b"x",
        ".hidden/e.json": text,
    }
    for name, content in (games | others).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    table.write_parquet(tmp_path / "z.parquet")
    table.drop("x_loc").write_parquet(tmp_path / "totals.parquet")
    assert find_games([tmp_path, str(tmp_path / "a.JSON")]) == [
        tmp_path / name for name in (*games, "z.parquet")
    ]
    with pytest.raises(WeaksideError, match="No tracking files in"):
        find_games([tmp_path / "logs"])
    with pytest.raises(WeaksideError, match="does not exist"):
        find_games([tmp_path / "june"])
    with pytest.raises(WeaksideError, match="holds 6 games"):
        read_game(tmp_path)


def test_finding_games_imports_nothing_heavy():
    code = "import sys; from weakside.feeds import find_games; print({'numpy', 'polars'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
