"""The timeout summary: what keeps happening at each end of the floor, with the plays to prove it."""

from weakside.analysis.summary.build import summarize
from weakside.analysis.summary.shapes import Summary

__all__ = ["Summary", "summarize"]
