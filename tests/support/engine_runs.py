"""Running the engine on frames that a test has altered."""

from weakside.engine import Engine
from weakside.engine.frames import Frames


def run(matchup, frames, **options):
    engine = Engine(matchup, **options)
    return engine.feed(frames) + engine.finish()


def editable(frames):
    return Frames(frames.records.copy(), list(frames.lineups))


def of_type(events, kind):
    return [event for event in events if isinstance(event, kind)]
