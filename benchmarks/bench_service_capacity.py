"""Many live games on one core, each with one viewer, beside a bare relay."""

from benchmarks.service_load import compare

compare([(f"{games} games", 6, games, 1, "", 1) for games in (100, 150)])
