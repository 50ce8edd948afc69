"""What really happened in a synthetic game. Times are the frames', and positions are on the fixed court."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Possession(NamedTuple):
    start_time: float
    end_time: float
    period: int
    team_id: str
    attack_direction: int
    outcome: str  # made, missed, free_throws, turnover or period_end
    points: int


class Pass(NamedTuple):
    start_time: float
    end_time: float
    passer_id: str
    target_id: str
    completed: bool
    inbound: bool


class Shot(NamedTuple):
    start_time: float  # the release
    player_id: str
    x: float
    y: float
    value: int  # 1 for a free throw
    made: bool
    fouled: bool  # a miss with a foul is no attempt to the scorer, so the log lacks it


class Action(NamedTuple):
    start_time: float
    kind: str  # pick, drive, cut, handoff, off_ball_screen, isolation, post_up or double_team
    player_id: str  # the handler; for a cut or an off-ball screen, the man it frees
    partner_id: str | None = None  # the screener, the giver of a handoff, or the second defender


@dataclass
class Truth:
    possessions: list[Possession] = field(default_factory=list)
    passes: list[Pass] = field(default_factory=list)
    shots: list[Shot] = field(default_factory=list)
    free_throws: list[Shot] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    handlers: list[str | None] = field(default_factory=list)  # for each frame; None unless held in live play

    @property
    def picks(self) -> list[Action]:
        return [action for action in self.actions if action.kind == "pick"]

    def before(self, time: float, handlers: list[str | None]) -> "Truth":
        """All that had begun by `time`."""
        return Truth(
            [possession for possession in self.possessions if possession.start_time < time],
            [thrown for thrown in self.passes if thrown.start_time < time],
            [shot for shot in self.shots if shot.start_time < time],
            [shot for shot in self.free_throws if shot.start_time < time],
            [action for action in self.actions if action.start_time < time],
            handlers,
        )
