"""The page's questions that the rules alone can answer. Moves count from 1 here."""

from collections.abc import Sequence
from typing import Any

from envs.chance_events import NO_EVENT, draw_events
from envs.errors import UserError
from envs.notation.positions import parse_moves
from rl.web.game_rules import GameRules
from rl.web.luck import Luck
from rl.web.positions import position_json
from rl.web.rules import states_after_each


class RuleAnswers:
    def __init__(self, rules: GameRules, luck: Luck) -> None:
        self._rules = rules
        self._luck = luck

    def read(self, text: str) -> dict[str, Any]:
        """The moves in a link that gives them by name."""
        return {"moves": [action + 1 for action in parse_moves(self._rules.game, text)]}

    def roll(self, moves: Sequence[int], seed: int | None) -> dict[str, Any]:
        """What chance does after `moves`."""
        state = states_after_each(self._rules, moves)[-1]
        luck = self._luck.after(moves, seed).random(1)
        event = int(draw_events(self._rules.game, state, luck)[0])
        if event == NO_EVENT:
            raise UserError("chance does not move there")
        return {"move": event + 1}

    def position(self, moves: Sequence[int]) -> dict[str, Any]:
        return position_json(self._rules, moves)
