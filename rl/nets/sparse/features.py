"""`Features`: which rows of the sparse network's table a position selects."""

from typing import Protocol

from torch import Tensor

from envs.game import Array
from rl.nets.sparse.direct import Wiring


class Features(Protocol):
    """Each player has their own half of the table, whose first row every position selects."""

    @property
    def per_player(self) -> int:
        """The rows in a half."""

    @property
    def most_selected(self) -> int: ...

    @property
    def usually_selected(self) -> float: ...

    def select(self, observation: Array, to_play: Array) -> Array:
        """`[B, 1 + most_selected]` int32: how many rows each position selects, and then those, in order."""

    def select_in_torch(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """The same for export: `[B, n]` candidate rows within the player's half, and 1 where each is selected."""

    def wiring(self, num_actions: int) -> Wiring | None:
        """The direct path from rows to moves, if the board has one."""
