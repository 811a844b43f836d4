"""Everything that a page's worker asks of the user's rules."""

from collections.abc import Sequence
from typing import Any

from rl.exporters.inside.board import ClassBoard
from rl.exporters.inside.check import check_game
from rl.exporters.inside.description import Description, make_user
from rl.exporters.inside.for_search import ForSearch
from rl.exporters.inside.for_table import ForTable
from rl.exporters.inside.observation import Observer
from rl.exporters.inside.rules import ClassRules
from rl.web.positions import position_json
from rl.web.rules import states_after_each
from rl.web.sights import sight_json


class Answers:
    """`moves` count from 1, as in the page."""

    def __init__(self, user: Any, description: Description) -> None:
        rules = ClassRules(user, description)
        board = ClassBoard(rules, rules.layout) if rules.layout else None
        self.table = ForTable(rules, board)
        self.observe = Observer(rules, board)
        self._search = ForSearch(self.table.initial(), self.observe)

    def check(self, games: Sequence[Any]) -> None:
        for game in games:
            check_game(self.table.initial(), game, self.observe)

    def position(self, moves: Sequence[int]) -> dict[str, Any]:
        return position_json(self.table, moves)

    def sight(self, moves: Sequence[int], seat: int) -> dict[str, Any]:
        return sight_json(self.table, moves, seat)

    def movers(self, moves: Sequence[int]) -> dict[str, Any]:
        """The seat that made each move and that makes the next, or None for chance. And whether play has stopped."""
        states = states_after_each(self.table, moves)
        movers = [None if state.chances else state.to_play for state in states]
        return {"movers": movers, "stopped": states[-1].outcome is not None or bool(states[-1].limit)}

    def begin_search(self, moves: Sequence[int]) -> None:
        self._search = ForSearch(states_after_each(self.table, moves)[-1], self.observe)

    def for_search(self, member: str, *given: int) -> Any:
        return getattr(self._search, member)(*given)


def load_answers(folder: str, description: dict[str, Any]) -> Answers:
    """For the class in `folder` that the JSON of a `Description` names."""
    described = Description(**description)
    return Answers(make_user(folder, described), described)
