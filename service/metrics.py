"""What `/metrics` reports."""

from prometheus_client import Counter, Gauge, Histogram

SECONDS = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

FRAMES = Counter("weakside_frames", "Frames stored.")
EVENTS = Counter("weakside_events", "Events stored.")
REFUSALS = Counter("weakside_refusals", "Messages and connections refused.", ["code"])
RESUMES = Counter("weakside_resumes", "Games taken up again, exactly or as after a cut.", ["how"])
STORE_FAILURES = Counter("weakside_store_failures", "Appends that the store did not confirm.")
FEEDS = Gauge("weakside_feeds", "Games being fed to this replica.")
VIEWERS = Gauge("weakside_viewers", "Event sockets open on this replica.")
VIEWER_LAG = Gauge("weakside_viewer_lag_events", "How far behind the slowest viewer is.")
LATENCY = Histogram(
    "weakside_event_latency_seconds", "From a frame's arrival until its events are stored.", buckets=SECONDS
)
APPEND = Histogram("weakside_append_seconds", "One write to the store.", buckets=SECONDS)
SYNC = Histogram("weakside_sync_seconds", "One wait for the disk, before acks.", buckets=SECONDS)
LOOP_LAG = Histogram("weakside_loop_lag_seconds", "How late the event loop runs a timer.", buckets=SECONDS)
