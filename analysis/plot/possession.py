"""A possession as one picture: how the offense and the ball moved, beside the value curve."""

import io
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from weakside.analysis.plot.court import LINES, draw_court
from weakside.analysis.plot.tracks import Array, Tracks
from weakside.analysis.query.kinds import in_words
from weakside.analysis.tables.read import Source
from weakside.kernels.court import COURTS

INK, MUTED, BALL, MISSED = "#1b2430", "#5d6876", "#e8730c", "#f2c230"
ATTACKERS = ("#2563a8", "#1d8a70", "#8558a8", "#6b7f1a", "#c2456b")
INCHES = (10.0, 5.0)
NAMES: dict[str, Any] = {"parse_math": False}  # a $ in a name is a $
LABEL_ROWS = 3
BEHIND_PLAYERS, AROUND_BALL = 20.0, 8.0  # ft of floor shown behind the ten, and at least by the ball


class Picture(Figure):
    """A figure that Jupyter shows without pyplot, which would keep every one in memory."""

    def _repr_png_(self) -> bytes:
        self.savefig(file := io.BytesIO(), format="png")
        return file.getvalue()


def draw_possession(
    tables: Source, game_id: str, possession: int, start: float | None = None, end: float | None = None
) -> Figure:
    """The paths of the offense and the ball, with everyone where he was at the last shot, or else at the end.

    `start` and `end` are times to keep within, such as a play's `clip_start` and `clip_end`.
    """
    tracks = Tracks(tables, game_id, possession, start, end)
    figure, floor, _ = backdrop(tracks)
    last = tracks.second_of(tracks.shots["time"][-1]) if len(tracks.shots) else tracks.seconds[-1]
    tick, spots, ball = tracks.at(last)
    later = np.arange(len(tracks.time)) > tick
    for place, colour in enumerate(colours_of(tracks)[: int(tracks.players["is_offense"].sum())]):
        path = np.where(later[:, None], np.nan, tracks.spots[:, place])
        floor.plot(*tracks.broken(path).T, color=colour, linewidth=1.8, alpha=0.45)
    floor.plot(
        *tracks.broken(np.where(later[:, None], np.nan, tracks.ball))[:, :2].T, ":", color=BALL, linewidth=1.5
    )
    Discs(floor, tracks).move(spots, ball)
    return figure


def colours_of(tracks: Tracks) -> list[str]:
    sides = enumerate(tracks.players["is_offense"])
    return [ATTACKERS[place % len(ATTACKERS)] if attacks else MUTED for place, attacks in sides]


def backdrop(tracks: Tracks) -> tuple[Figure, Axes, Axes]:
    """The figure, its empty court, and its value curve."""
    figure = Picture(figsize=INCHES, dpi=100, facecolor="white")
    figure.text(0.02, 0.94, tracks.title, size=13, weight="bold", color=INK, **NAMES)
    length = 2 * COURTS[tracks.court].half_length
    floor = draw_court(figure.add_axes((0.01, 0.03, 0.46, 0.87)), tracks.court, length)
    curve = figure.add_axes((0.54, 0.27, 0.44, 0.61))
    _draw_curve(curve, tracks)
    offense = tracks.players.filter("is_offense")
    keys = [Line2D([], [], marker="o", linewidth=0, color=colour) for colour in colours_of(tracks)]
    labels = [f"#{jersey} {name}" for jersey, name in offense.select("jersey", "name").iter_rows()]
    legend = figure.legend(
        keys[: len(labels)],
        labels,
        loc="lower left",
        bbox_to_anchor=(0.5, 0.01),
        ncols=2,
        frameon=False,
        fontsize=9,
    )
    for text in legend.get_texts():
        text.set(**NAMES)
    return figure, floor, curve


def _draw_curve(axes: Axes, tracks: Tracks) -> None:
    seconds, value = tracks.broken(tracks.seconds), tracks.broken(tracks.value)
    axes.plot(seconds, value, color=INK, linewidth=1.2)
    for id, colour in zip(tracks.players["player_id"], colours_of(tracks), strict=True):
        if (held := tracks.ticks["handler_id"].eq_missing(id).to_numpy()).any():
            axes.plot(
                seconds, tracks.broken(np.where(held, tracks.value, np.nan)), color=colour, linewidth=3.5
            )
    for number, (time, duration) in enumerate(tracks.missed.select("time", "duration").iter_rows()):
        span = tracks.second_of(time), tracks.second_of(time + duration)
        axes.axvspan(
            *span, color=MISSED, alpha=0.25, linewidth=0, label=None if number else "Missed opportunity"
        )
    marks = [(time, in_words(kind)) for time, kind in tracks.actions.select("time", "kind").iter_rows()]
    marks += [
        (time, "make" if made else "miss") for time, made in tracks.shots.select("time", "made").iter_rows()
    ]
    for number, (time, word) in enumerate(sorted(marks)):
        second, height = tracks.second_of(time), 0.97 - 0.06 * (number % LABEL_ROWS)
        axes.axvline(second, ymax=height - 0.05, color=LINES, linewidth=0.7, zorder=1)
        axes.text(
            second,
            height,
            word,
            transform=axes.get_xaxis_transform(),
            size=8,
            color=MUTED,
            ha="center",
            va="top",
        )
    if len(tracks.missed):
        axes.legend(loc="lower left", frameon=False, fontsize=8)
    top = max(1.3 * np.nanmax(tracks.value, initial=0), 1.6)
    axes.set(xlim=(0, max(tracks.seconds[-1], 1.0)), ylim=(0, top), xlabel="Seconds of play")
    axes.set_ylabel("Expected points" if tracks.valued else "Best option's EAV")
    axes.spines[["top", "right"]].set_visible(False)


class Discs:
    """The players and the ball, to be put anywhere, and half a court around them."""

    def __init__(self, floor: Axes, tracks: Tracks) -> None:
        colours, attacks = colours_of(tracks), tracks.players["is_offense"].to_list()
        faces = [colour if attacker else "white" for colour, attacker in zip(colours, attacks, strict=True)]
        self._floor, self._half = floor, COURTS[tracks.court].half_length
        nowhere = np.zeros(len(colours))
        self._players = floor.scatter(nowhere, nowhere, 260, faces, edgecolors=colours, zorder=3)
        self._jerseys = [
            floor.text(0, 0, jersey[:3], color="white" if attacker else INK, size=8, weight="bold", **NAMES)
            for jersey, attacker in zip(tracks.players["jersey"], attacks, strict=True)
        ]
        for text in self._jerseys:
            text.set(ha="center", va="center_baseline", zorder=4, clip_on=True)
        self._ball = floor.scatter([0], [0], color=BALL, edgecolors="white", zorder=5)
        self.artists: list[Artist] = [*floor.collections[:-1], *self._jerseys, self._ball]

    def move(self, spots: Array, ball: Array) -> None:
        seen = spots[np.isfinite(spots[:, 0]), 0]
        reach = np.fmax(seen.mean() + BEHIND_PLAYERS if len(seen) else 0.0, ball[0] + AROUND_BALL)
        reach = np.fmin(reach, ball[0] + self._half - AROUND_BALL)  # on a break it is far ahead of them
        edge = float(np.clip(reach, 0, self._half))
        self._floor.set_xlim(edge - self._half - 1, edge + 1)
        self._players.set_offsets(spots)
        for text, spot in zip(self._jerseys, spots, strict=True):
            text.set(position=np.nan_to_num(spot), visible=np.isfinite(spot).all())
        self._ball.set_offsets([ball[:2]])
        self._ball.set_sizes([45 + 7 * np.nan_to_num(ball[2]).clip(0)])
