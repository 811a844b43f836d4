"""What the server has for any kind of game: the run, the rules, and what the page is told before it starts."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

from envs.game import Game
from envs.notation import notation_for
from rl.players.levels import BEST_LEVEL
from rl.runs.model import Model
from rl.web.boards import PageBoard, board_for
from rl.web.checkpoints import Checkpoints
from rl.web.game_rules import GameRules
from rl.web.questions import Question
from rl.web.sides import people_of


class Topic(NamedTuple):
    """One kind of question. Each has threads of its own, so that a queue for minimax never delays a move."""

    form: type[Question]
    answer: Callable[..., dict[str, Any]]
    threads: int


class Served(ABC):
    """Threads may share it."""

    def __init__(self, model: Model, side: str, level: int | None) -> None:
        self.game = model.game
        self.identity = _identity(model)
        people_of(side, self.game.num_players)  # refuses a seat that the game lacks
        self._side = side
        self._level = level or BEST_LEVEL
        self._checkpoints = Checkpoints(model)
        self._table = table_for(self.game)
        self._rules = GameRules(notation_for(self.game), self._table.board)

    @abstractmethod
    def topics(self) -> dict[str, Topic]:
        """By the last part of their address."""

    @abstractmethod
    def warm_up(self) -> None:
        """Load the kernels, so that the first move is as quick as the rest."""

    def about(self) -> dict[str, Any]:
        return self._table.about | {
            "identity": self.identity,
            "run": self._checkpoints.run_name,
            "checkpoints": self._checkpoints.iterations(),
            "checkpoint": self._checkpoints.served.iteration,
            "side": self._side,
            "level": self._level,
            "levels": BEST_LEVEL,
        }


class Table(NamedTuple):
    board: PageBoard
    about: dict[str, Any]
    """What table.js needs to know of a game, on the served page or an exported one."""


def table_for(game: Game) -> Table:
    facts = game.facts
    seats = notation_for(game).seats
    board = board_for(game, facts)
    about = {
        "game": game.name,
        "board": board.about(),
        "names": seats.pictured if facts.grid or facts.classic else seats.titles,  # X and O only where they are seen
        "players": facts.players,
        "chance": facts.chance,
        "classic": facts.classic,
        "several": facts.several,
        "hidden": facts.hidden,
        "score_range": game.scale.score_range,
        "actions": game.num_actions,
    }
    return Table(board, about)


def _identity(model: Model) -> str:
    """The same after a restart with the same network. By it a page notices another server on its port."""
    served = ascii((model.game.name, str(model.path.resolve()), model.iteration))
    return hashlib.sha256(served.encode()).hexdigest()[:16]
