"""A possession in motion, as a GIF or an MP4."""

import base64
import io
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba_array
from PIL import Image

from weakside.analysis.plot.possession import ATTACKERS, BALL, INK, MISSED, MUTED, Discs, backdrop
from weakside.analysis.plot.tracks import Tracks
from weakside.analysis.tables.read import Source
from weakside.engine.errors import WeaksideError

FRAMES_PER_SECOND = 10
DOTS_PER_INCH = 96
SHADES = 20
SUFFIXES = (".gif", ".mp4")


@dataclass(frozen=True)
class Animation:
    """Jupyter plays it. `path` is where it was saved, if it was."""

    data: bytes = field(repr=False)
    suffix: str
    path: Path | None

    def _repr_html_(self) -> str:
        encoded = base64.b64encode(self.data).decode()
        if self.suffix == ".gif":
            return f'<img alt="The possession" src="data:image/gif;base64,{encoded}">'
        return f'<video controls autoplay muted loop src="data:video/mp4;base64,{encoded}"></video>'


def animate_possession(
    tables: Source,
    game_id: str,
    possession: int,
    path: str | PathLike[str] | None = None,
    start: float | None = None,
    end: float | None = None,
) -> Animation:
    """In real time, less its stoppages. `path` ends in .gif, or in .mp4 where ffmpeg is installed.

    `start` and `end` are times to keep within, such as a play's `clip_start` and `clip_end`.
    """
    target = None if path is None else Path(path).expanduser()
    suffix = target.suffix.lower() if target else ".gif"
    check_suffix(suffix)
    data = encoded(frames_of(Tracks(tables, game_id, possession, start, end)), suffix)
    if target:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(data)
    return Animation(data, suffix, target)


def check_suffix(suffix: str) -> None:
    if suffix not in SUFFIXES:
        raise WeaksideError(f"an animation's name ends in {' or '.join(SUFFIXES)}, not {suffix or 'nothing'}")
    if suffix == ".mp4" and not shutil.which(mpl.rcParams["animation.ffmpeg_path"]):
        raise WeaksideError("an MP4 needs ffmpeg, which is not installed; a GIF needs nothing")


def frames_of(tracks: Tracks) -> Iterator[Image.Image]:
    """What stands still is drawn once."""
    figure, floor, curve = backdrop(tracks)
    figure.set_dpi(DOTS_PER_INCH)
    canvas = FigureCanvasAgg(figure)
    floor.set_visible(False)  # it follows the play
    canvas.draw()  # type: ignore[no-untyped-call]
    still = canvas.copy_from_bbox(figure.bbox)  # type: ignore[no-untyped-call]
    discs, playhead = Discs(floor, tracks), curve.axvline(0, color=INK, linewidth=1.2)
    clock = figure.text(0.98, 0.94, "", size=13, color=INK, ha="right")
    for second in np.arange(0, tracks.seconds[-1] + 1e-6, 1 / FRAMES_PER_SECOND).tolist():
        tick, spots, ball = tracks.at(second)
        discs.move(spots, ball)
        floor.apply_aspect()
        playhead.set_xdata([second, second])
        clock.set_text(tracks.clock(tick))
        canvas.restore_region(still)  # type: ignore[no-untyped-call]
        for artist in (*discs.artists, playhead, clock):
            figure.draw_artist(artist)
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]


def encoded(frames: Iterator[Image.Image], suffix: str) -> bytes:
    if suffix == ".gif":
        palette, file = _palette(), io.BytesIO()
        mapped = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
        options = {"duration": 1000 // FRAMES_PER_SECOND, "loop": 0, "optimize": False}
        next(mapped).save(file, "GIF", save_all=True, append_images=mapped, **options)
        return file.getvalue()
    first = next(frames)
    with TemporaryDirectory(prefix="weakside-") as scratch:
        video = Path(scratch, "play.mp4")  # an MP4 cannot be written to a pipe
        source = f"-f rawvideo -pix_fmt rgb24 -s {first.width}x{first.height} -r {FRAMES_PER_SECOND} -i -"
        command = [
            mpl.rcParams["animation.ffmpeg_path"],
            "-v",
            "error",
            *source.split(),
            "-pix_fmt",
            "yuv420p",
            video,
        ]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
            assert ffmpeg.stdin
            ffmpeg.stdin.write(first.tobytes())
            ffmpeg.stdin.writelines(frame.tobytes() for frame in frames)
        if ffmpeg.returncode:
            raise WeaksideError(f"ffmpeg failed with status {ffmpeg.returncode}")
        return video.read_bytes()


def _palette() -> Image.Image:
    """Each colour of the picture, fading to white as its edges do."""
    colours = to_rgba_array([INK, MUTED, BALL, MISSED, *ATTACKERS, "black"])[:, :3]
    shades = 1 + np.linspace(0, 1, SHADES)[:, None, None] * (colours - 1)
    palette = Image.new("P", (1, 1))
    palette.putpalette((255 * shades).round().astype(np.uint8).tobytes())
    return palette
