"""The form of each question that the page may ask. Its fields are the arguments of the method that answers it."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from rl.analysis.verdicts import EFFORTS
from rl.players.levels import BEST_LEVEL

_Count = Annotated[int, Field(ge=0, lt=2**63)]
_Level = Annotated[int, Field(ge=1, le=BEST_LEVEL)]


class Question(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class Read(Question):
    text: str


class Position(Question):
    moves: list[_Count]


class Roll(Position):
    seed: _Count | None = None


class Exact(Position):
    effort: int = Field(0, ge=0, lt=len(EFFORTS))


class Thought(Position):
    simulations: _Count | None = None
    checkpoint: _Count | None = None


class Search(Thought):
    level: _Level | None = None
    seed: _Count | None = None


class Tree(Thought):
    path: list[_Count] = []


class Simulation(Thought):
    number: int = Field(ge=1, lt=2**63)


# With something hidden, a question names a deal that the server keeps.


class NewDeal(Question):
    side: str
    level: _Level | None = None
    checkpoint: _Count | None = None


class _AboutADeal(Question):
    deal: str
    checkpoint: _Count | None = None


class Look(_AboutADeal):
    seat: _Count | None = None
    at: _Count | None = None


class Move(_AboutADeal):
    changes: _Count
    move: _Count
    level: _Level | None = None


class Undo(_AboutADeal):
    changes: _Count
    seat: _Count
