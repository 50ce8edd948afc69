"""What `weakside clips` writes. It replaces only files that Weakside itself wrote."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from weakside.analysis import progress
from weakside.analysis.pipeline.safe_output import Output
from weakside.analysis.query.export import as_csv, timelines, tracked, zipped
from weakside.analysis.query.search import Search
from weakside.analysis.query.sportscode import Offsets
from weakside.engine.errors import WeaksideError

FORMATS = ("xml", "csv", "gif", "mp4", "zip")
MOST_ANIMATIONS = 100  # unless a limit is given: each takes a second or two
Files = dict[Path, Callable[[], bytes]]


class Written(NamedTuple):
    paths: list[Path]
    untracked: int  # plays that were left out, having nothing to show


def format_of(out: Path, chosen: str | None) -> tuple[str, bool]:
    """The format, and whether `out` is a folder."""
    suffix, chosen = out.suffix.lower().removeprefix("."), chosen and chosen.lower()
    if chosen and chosen not in FORMATS:
        raise WeaksideError(f"--format is {', '.join(FORMATS)}; not {chosen}")
    if out.is_dir() or not suffix:
        return chosen or "xml", True
    if suffix not in FORMATS:
        raise WeaksideError(f"--out {out} must be a folder, or end in .{', .'.join(FORMATS)}")
    if chosen not in (None, suffix):
        raise WeaksideError(f"--out {out} is not a name for --format {chosen}")
    return suffix, False


def write_clips(search: Search, out: Path, chosen: str | None, offsets: Offsets, limited: bool) -> Written:
    form, is_folder = format_of(out, chosen)
    if is_folder and out.exists() and not out.is_dir():
        raise WeaksideError(f"{out} is a file; name a folder, or a file that ends in .{', .'.join(FORMATS)}")
    found = len(search.rows)
    if form != "csv":
        search.rows = tracked(search.rows)
    if form in ("csv", "zip"):
        make = partial(as_csv if form == "csv" else zipped, search, offsets)
        files: Files = {out / f"{search.of}.{form}" if is_folder else out: make}
    elif form == "xml":
        made = dict(timelines(search, offsets))
        paths = [out / f"{game}.xml" if is_folder else out.with_stem(f"{out.stem}_{game}") for game in made]
        paths = paths if is_folder or len(paths) > 1 else [out]
        files = {path: partial(bytes, xml) for path, xml in zip(paths, made.values(), strict=True)}
    else:
        if len(search.rows) > MOST_ANIMATIONS and not limited:
            raise WeaksideError(
                f"that is {len(search.rows):,} animations; narrow the filters, or give --limit"
            )
        files = _animations(search, out, f".{form}", is_folder)
    output = Output(search.analysis.folder)
    output.refuse_to_overwrite(path.absolute() for path in files)
    for path, content in progress.tracked(files.items(), "Writing", search.analysis.progress):
        with output.publishing_file(path) as draft:
            draft.write_bytes(content())
    return Written(list(files), found - len(search.rows))


def _animations(search: Search, out: Path, suffix: str, is_folder: bool) -> Files:
    """In a folder, a file for each play. In one file, one play after another."""
    from weakside.analysis.plot.animation import check_suffix, encoded, frames_of
    from weakside.analysis.plot.tracks import Tracks, Untracked

    def playable() -> Iterator[tuple[int, Tracks]]:
        for row, clip in enumerate(
            search.rows["game_id", "possession", "clip_start", "clip_end"].iter_rows()
        ):
            try:
                yield row, Tracks(search.analysis, *clip)
            except Untracked:
                continue

    def reel(*plays: Tracks) -> bytes:
        each = progress.tracked(plays, "Drawing", search.analysis.progress) if plays[1:] else plays
        return encoded(chain.from_iterable(map(frames_of, each)), suffix)

    check_suffix(suffix)
    plays = dict(playable())
    search.rows = search.rows[list(plays)]
    if not is_folder:
        return {out: partial(reel, *plays.values())} if plays else {}
    places = zip(search.rows["game_id"], search.rows["possession"], plays.values(), strict=True)
    return {
        out / f"{number:03}_{quote(game, safe='')}_{possession}{suffix}": partial(reel, tracks)
        for number, (game, possession, tracks) in enumerate(places, 1)
    }
