"""What-if over the stored games. The routes only hand the question to the worker process."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from weakside.analysis.whatif.policy import Name, Policy
from weakside.analysis.whatif.results import Comparison
from weakside.service.jobs.stored_games import StoredGames
from weakside.service.state import Served

MOST_SEASONS = 2000

router = APIRouter(prefix="/v1/whatif")


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    team: Annotated[Name, Field(description="Its id, name or abbreviation.")]
    policy: Policy = Policy()
    seasons: Annotated[int, Field(ge=0, le=MOST_SEASONS, description="To simulate; 0 is quickest.")] = 0
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


class TeamChoice(BaseModel):
    id: str
    name: str
    players: list[str]


class Choices(BaseModel):
    teams: list[TeamChoice]


@router.get("")
async def teams(service: Served) -> Choices:
    """The teams in the stored games, and the players that a policy can name, most used first."""
    return await service.studies.run(_teams)


@router.post("")
async def what_if(service: Served, question: Question) -> Comparison:
    """A team's offense before and after a change of policy."""
    return await service.studies.run(_answer, question)


# These run in the worker, and import there what the live service must not carry.


def _teams(stored: StoredGames) -> Choices:
    from weakside.service.jobs.league import stored_league

    teams = [
        TeamChoice(id=id, name=name, players=players) for id, name, players in stored_league(stored).teams
    ]
    return Choices(teams=sorted(teams, key=lambda team: team.name))


def _answer(stored: StoredGames, question: Question) -> Comparison:
    from weakside.analysis.whatif.comparison import compare
    from weakside.service.jobs.league import stored_league

    offense = stored_league(stored).offense(question.team)
    return compare(offense, question.policy, question.seasons, question.seed)
