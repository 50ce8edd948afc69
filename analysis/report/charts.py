"""The report's chart style. Charts are matplotlib figures, inlined as SVG whose text stays text."""

import html
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, unquote

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from weakside.analysis.report.blocks import Chart, Width

INK, MUTED, FAINT, GRID = "#1b2430", "#5d6876", "#aab2bd", "#e8ebef"
BLUE, ORANGE, GREEN, PURPLE, GOLD = SERIES = ("#2563a8", "#d9611e", "#1d8a70", "#8558a8", "#b8900f")
PIXELS: dict[Width, int] = {"full": 1080, "half": 516, "third": 328}
LOWER_WIDTH, UPPER_WIDTH = 5.6, 8.0  # of a label's letters, in pixels
# Where a label may stand, best first: its offset, its alignment, and the share of it left of that anchor.
LABEL_PLACES = (
    *((7, 0, "left", 0), (-7, 0, "right", 1), (0, 12, "center", 0.5), (0, -12, "center", 0.5)),
    *((5, 9, "left", 0), (5, -9, "left", 0), (-5, 9, "right", 1), (-5, -9, "right", 1)),
)

STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "weakside",  # the same tables give the same page
    "text.parse_math": False,  # a $ in a name is a $
    "font.size": 12,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=SERIES),
    "axes.edgecolor": FAINT,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 12,
    "axes.titlelocation": "left",
    "grid.color": GRID,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "legend.frameon": False,
    "savefig.transparent": True,
}


@contextmanager
def chart_style() -> Iterator[None]:
    """The page builds every section inside this."""
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        # The browser draws the text, in its own fonts; matplotlib only measures it.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def figure(width: Width = "half", height: int = 380) -> Figure:
    """An empty figure, in which a point is a pixel of the page."""
    return Figure(figsize=(PIXELS[width] / 72, height / 72), dpi=72, layout="constrained")


def chart(drawn: Figure, title: str, caption: str = "", subtitle: str = "") -> Chart:
    out = io.StringIO()
    drawn.savefig(out, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = out.getvalue()
    svg = svg[svg.index("<svg") :]
    # Many charts share one page: drop what would clash, and the fonts that the page sets itself.
    svg = re.sub(r'(?<=<g) id="[^"]*"|<style.*?</style>| xmlns(:xlink)?="http://www.w3.org[^"]*"', "", svg)
    svg = re.sub(r"<text [^>]*>", lambda tag: re.sub(r"font-family: [^;\"]*;?", "", tag[0]), svg)
    svg = re.sub(r' d="[^"]*"', lambda path: re.sub(r"(?<=\.\d\d)\d+|\n", "", path[0]), svg)
    svg = re.sub(
        r'<a xlink:href="tip:([^"]*)"[^>]*>',
        lambda link: f"<a><title>{html.escape(unquote(link[1]))}</title>",
        svg,
    )
    width = next(name for name, pixels in PIXELS.items() if pixels == round(drawn.get_figwidth() * 72))
    return Chart(title, svg, caption, width, subtitle)


def add_tooltips(points: Collection, texts: Sequence[str]) -> None:
    """Show a text when the pointer rests on a point of a scatter."""
    points.set_urls([f"tip:{quote(text)}" for text in texts])


def diagonal(axes: Axes) -> None:
    """Give both axes one range, and draw where they are equal."""
    limits = (*axes.get_xlim(), *axes.get_ylim())
    span = (min(limits), max(limits))
    axes.plot(span, span, color=FAINT, linewidth=1, zorder=0.9)
    axes.set(xlim=span, ylim=span)


def label_points(axes: Axes, x: Sequence[float], y: Sequence[float], labels: Sequence[str]) -> None:
    """Label points, most important first, as far as there are labels and free places. Call it last."""
    axes.figure.draw_without_rendering()  # type: ignore[union-attr]
    pixels = axes.transData.transform(np.column_stack([x, y]))
    taken = [Bbox.from_bounds(px - 4, py - 4, 8, 8) for px, py in pixels]
    taken += [text.get_window_extent() for text in axes.texts]
    for point, (px, py), label in zip(zip(x, y, strict=True), pixels, labels, strict=False):
        width = sum(UPPER_WIDTH if letter.isupper() else LOWER_WIDTH for letter in label)
        for dx, dy, align, share_left in LABEL_PLACES:
            box = Bbox.from_bounds(px + dx - share_left * width, py + dy - 6, width, 12)
            if all(axes.bbox.contains(*corner) for corner in box.corners()) and not box.count_overlaps(taken):
                taken.append(box)
                text = axes.annotate(
                    label, point, (dx, dy), textcoords="offset points", ha=align, va="center"
                )
                text.set(size=11, zorder=0.95, bbox={"color": "white", "pad": 0, "linewidth": 0})
                break
