"""Many live games on one core, each with one viewer, beside a bare relay, for long enough to checkpoint."""

from benchmarks.service_load import compare

compare([(f"{games} games", 14, games, 1, "", 1) for games in (100, 150)])
