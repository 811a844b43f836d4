"""`Rules`: a game one state at a time, as a user's class or another library gives it."""

from collections.abc import Sequence
from random import Random
from typing import Any, Protocol

from envs.errors import UserError

MAX_ACTIONS = 2**15 - 1
MAX_MOVES = 100_000
MAX_OBSERVATION = 2**20
_MOVES_SHOWN = 200


class Rules(Protocol):
    """Answers are already checked, and a wrong one raises `BrokenRule`."""

    num_actions: int
    max_moves: int
    observation_shape: tuple[int, ...]

    def initial(self) -> Any: ...

    def step(self, state: Any, action: int) -> Any: ...

    def identity(self, state: Any) -> bytes:
        """Equal only for states with the same future, and the same in every process."""

    def size(self, state: Any, identity: bytes) -> int:
        """About how many bytes the state takes."""

    def describe(self, state: Any) -> tuple[int, int, Sequence[int]]:
        """The player to move, player 0's outcome or `ONGOING`, and the legal actions (none after the end)."""

    def observe(self, state: Any) -> bytes:
        """`observation_shape` float32 values."""

    def render(self, state: Any) -> str: ...

    def move_name(self, state: Any, action: int) -> str:
        """Empty if moves have no names."""

    def roll_out(self, state: Any, moves_left: int, random: Random) -> int:
        """Player 0's outcome after uniformly random play from an unfinished state."""


class BrokenRule(UserError):
    """What one of the user's methods did wrong. Whoever knows the way to that state adds it with `after`."""

    def after(self, moves: Sequence[int]) -> UserError:
        if not moves:
            return UserError(f"{self}\nThis was at the start of the game.")
        more = f" and {len(moves) - _MOVES_SHOWN:,} more" if len(moves) > _MOVES_SHOWN else ""
        shown = list(moves[:_MOVES_SHOWN])
        return UserError(
            f"{self}\nThis was after the moves {','.join(str(move + 1) for move in shown)}{more} "
            f"(counted from 1; your code saw the actions {shown})."
        )
