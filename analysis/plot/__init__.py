"""Pictures for a notebook: a court, a possession with its value curve, and its animation."""

from weakside.analysis.plot.animation import animate_possession
from weakside.analysis.plot.court import draw_court
from weakside.analysis.plot.possession import draw_possession

__all__ = ["animate_possession", "draw_court", "draw_possession"]
