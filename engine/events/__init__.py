"""What the engine says. Events are msgspec structs: `msgspec.json.encode` gives their form on the wire."""

from weakside.engine.events.advice import DoubleTeam
from weakside.engine.events.base import End
from weakside.engine.events.defense import Assignments
from weakside.engine.events.play import Attempt, FreeThrow, Pass, Possession, Rebound, Shot, Touch, Turnover
from weakside.engine.events.scorer import Correction
from weakside.engine.events.space import Action, Hole
from weakside.engine.events.tick import Tick
from weakside.engine.events.value import Opportunity

Event = (
    Tick
    | Possession
    | Touch
    | Pass
    | Shot
    | FreeThrow
    | Rebound
    | Turnover
    | Opportunity
    | Hole
    | Action
    | Attempt
    | Assignments
    | DoubleTeam
    | Correction
    | End
)

__all__ = [
    "Action",
    "Assignments",
    "Attempt",
    "Correction",
    "DoubleTeam",
    "End",
    "Event",
    "FreeThrow",
    "Hole",
    "Opportunity",
    "Pass",
    "Possession",
    "Rebound",
    "Shot",
    "Tick",
    "Touch",
    "Turnover",
]
