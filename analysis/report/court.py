"""The court as SVG, with the attacked hoop at the top: (x, y) of the attack frame is at (y, x)."""

from functools import cache

from weakside.analysis.court_lines import half_court_lines

DEPTH = 36.0  # from the baseline: all but heaves


@cache
def court_path(name: str) -> str:
    """The attacked half as an SVG path."""
    return "".join("M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in line) for line in half_court_lines(name))
