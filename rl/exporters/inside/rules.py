"""The user's class as a page asks about it. Its answers are read by the same code as in training."""

from typing import Any

from envs.adapters.board_layout import BoardLayout
from envs.adapters.identity.constants import Constants
from envs.adapters.identity.fingerprint import fingerprint
from envs.adapters.plain.members import brief, read_members
from envs.adapters.plain.move_names import default_names
from envs.adapters.plain.read_chances import read_odds
from envs.adapters.plain.read_legal import LegalReader, NotLegalMoves
from envs.adapters.plain.read_outcome import NotAnOutcome, OutcomeReader
from envs.adapters.plain.user_calls import UserCalls
from rl.exporters.inside.description import Description


class ClassRules(UserCalls):
    """Each method takes a state of the user's own. Moves are numbers."""

    def __init__(self, user: Any, description: Description) -> None:
        self.members = read_members(user)
        super().__init__(user, self.members.name, Constants(user))
        self.description = description
        self.hidden = self.has("view")
        self.layout = _layout(description.layout) if description.layout else None
        self._default_names = default_names(self.members, self.layout)
        self._legal_reader = LegalReader(self.members)
        self._outcome_reader = OutcomeReader(self.members)

    def has(self, member: str) -> bool:
        return member in self.members.optional

    def initial(self) -> Any:
        return self._state("initial")

    def step(self, state: Any, move: int, by_chance: bool) -> Any:
        return self._state("step", state, move if by_chance else self.members.move(move))

    def identity(self, state: Any) -> bytes:
        return fingerprint(state, self.constants, self.description.whole)

    def to_play(self, state: Any) -> int:
        player = self._ask("to_play", state) if self.has("to_play") else 0
        count = self.members.num_players
        if player not in range(count):
            raise self.broken("to_play", [state], f"gave {brief(player)}; it should be from 0 to {count - 1}")
        return int(player)

    def outcome(self, state: Any) -> Any:
        """None, or player 0's result from -1 to 1, or a tuple with every player's."""
        answer = self._ask("outcome", state)
        try:
            return None if answer is None else self._outcome_reader.read(answer)
        except NotAnOutcome as problem:
            raise self.broken("outcome", [state], str(problem)) from None

    def chances(self, state: Any) -> dict[int, float]:
        answer = self._listed("chances", state) if self.members.has_chance else None
        try:
            return dict(read_odds(answer))
        except ValueError as error:
            raise self.broken("chances", [state], f"gave {brief(answer)}; {error}") from None

    def legal(self, state: Any) -> list[int]:
        answer = self._listed("legal", state)
        try:
            return sorted(set(self._legal_reader.read(answer)))
        except NotLegalMoves as problem:
            raise self.broken("legal", [state], str(problem)) from None

    def move_name(self, state: Any, action: int) -> str:
        default = self._default_names[action]
        if not self.has("move_name"):
            return default
        name = self._text("move_name", state, self.members.move(action))
        return default if self.members.moves and not name.strip() else name

    def chance_name(self, state: Any, event: int) -> str:
        return self._text("chance_name", state, event) if self.has("chance_name") else ""

    def view(self, state: Any, player: int) -> Any:
        return self._ask("view", state, player) if self.hidden else state

    def render(self, state: Any) -> str:
        return self._text("render", state)

    def board_rows(self, state: Any) -> Any:
        return self._ask("board_rows", state)

    def observe(self, state: Any) -> Any:
        return self._ask("observe", state)


def _layout(fields: dict[str, Any]) -> BoardLayout:
    """JSON has made lists of its tuples."""
    layout = BoardLayout(**fields)
    return layout._replace(move_cells=tuple(map(tuple, layout.move_cells)), layers=tuple(layout.layers))
