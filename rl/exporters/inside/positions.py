"""A state of the user's class, which asks the rules each question once."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from envs.adapters.rules import BrokenRule
from envs.notation.labels import labels_of, tidy_name
from rl.exporters.inside.rules import ClassRules


class Position:
    def __init__(self, rules: ClassRules, state: Any, played: int) -> None:
        self.rules = rules
        self.state = state
        self.played = played
        self._next: tuple[int, Position] | None = None

    def after(self, move: int) -> "Position":
        return Position(self.rules, self.rules.step(self.state, move, bool(self.chances)), self.played + 1)

    def followed_by(self, move: int) -> "Position":
        """`after`, kept until another move follows. So the game in hand is played only once."""
        if self._next is None or self._next[0] != move:
            self._next = move, self.after(move)
        return self._next[1]

    @cached_property
    def own_outcome(self) -> Any:
        """As `ClassRules.outcome` has it, whatever the count of moves."""
        return self.rules.outcome(self.state)

    @property
    def limit(self) -> str:
        """Which limit on moves ends the game here, if one does: `max_moves` or `safety`."""
        if self.played < self.rules.description.max_moves or self.own_outcome is not None:
            return ""
        return "safety" if self.rules.members.unlimited else "max_moves"

    @cached_property
    def outcome(self) -> Any:
        """None while the game goes on. Then it is in the game's units: a number, or with several players a list."""
        scale = self.rules.members.scale
        result = scale.endless if self.limit == "max_moves" else self.own_outcome
        if result is None:
            return None
        if not self.rules.description.several:
            return round(scale.in_units(result), 9)
        results = result if isinstance(result, tuple) else [result] * self.rules.members.num_players
        return [round(scale.in_units(each), 9) for each in results]

    @cached_property
    def chances(self) -> dict[int, float]:
        return self.rules.chances(self.state) if self.outcome is None else {}

    @cached_property
    def legal(self) -> list[int]:
        return self.rules.legal(self.state) if self.outcome is None and not self.chances else []

    @cached_property
    def to_play(self) -> int:
        if self.outcome is None and not self.chances:
            return self.rules.to_play(self.state)
        with suppress(BrokenRule):  # no player is to move, so the rules need have no answer
            return self.rules.to_play(self.state)
        return 0

    @cached_property
    def labels(self) -> dict[int, str]:
        name = self.rules.chance_name if self.chances else self.rules.move_name
        names = {move: tidy_name(name(self.state, move)) for move in self.chances or self.legal}
        return labels_of(names, is_start=lambda: self.played == 0)
