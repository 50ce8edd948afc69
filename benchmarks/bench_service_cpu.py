"""What 100 live games with a viewer each take of one core, beside a bare relay."""

from benchmarks.measure import show
from benchmarks.service_load import KINDS, live_stretches, medians

GAMES = 100

results = medians(KINDS, live_stretches(10, GAMES), GAMES, 1, "", 1)
relay = results.pop("relay")
for store, ours in results.items():
    baseline = f"relay {relay.core:.0%} (p99 {relay.p99:.1f} ms)"
    rest = f"median {ours.median:.1f} ms, p99 {ours.p99:.1f} ms, {ours.dropped} dropped"
    show(
        f"{GAMES} games, {store}: of a core",
        f"{ours.core:.0%}",
        baseline,
        f"{ours.core / relay.core:.1f}×; {rest}",
    )
