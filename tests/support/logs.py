"""Calling a game log from a test."""

import time

from weakside.engine.matchup import Matchup, Player, Team
from weakside.service.game_log.base import Append, NewGame, Progress

MATCHUP = Matchup(Team("1", "Hawks", players=(Player("7", "Ø. Guard"),)), Team("2"))


class Blocking:
    """A log whose methods return when they are done."""

    def __init__(self, runner, log):
        self.run, self.log = runner.run, log

    def __getattr__(self, name):
        return lambda *arguments: self.run(getattr(self.log, name)(*arguments))

    def take(self, game_id="g", feed="feed", owner="owner"):
        return self.claim(
            game_id, feed, owner, NewGame.of(MATCHUP, "feed", time.time(), Progress("default", 1.2))
        )


def step(record, revision=0, entries=(), snapshot=b""):
    progress = Progress("default", 1.2, frames=revision + 1, time=1e9 + 0.04 * revision)
    return Append(
        record.id, record.epoch, record.owner, revision, b"\xff%d" % revision, entries, progress, snapshot
    )
