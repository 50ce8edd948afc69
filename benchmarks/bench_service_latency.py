"""Frame sent to tick received, for one game and for a full night, beside a bare relay."""

from benchmarks.service_load import compare

compare(
    [
        ("1 game at 3× speed", 15, 1, 1, "", 3),  # sped up, to have enough ticks for a percentile
        ("15 games, 10 tablets each", 8, 15, 10, "field=1&ticks=latest", 1),
    ]
)
