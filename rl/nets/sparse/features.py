"""`Features`: which rows of the sparse network's table a position selects."""

from collections.abc import Mapping
from typing import Protocol

from torch import Tensor

from envs.arrays import Array
from rl.nets.sparse.direct import Wiring
from rl.nets.sparse.sums import Summing


class Features(Protocol):
    """Each player has their own half of the table, whose first row every position selects."""

    @property
    def per_player(self) -> int:
        """The rows in a half."""

    @property
    def most_selected(self) -> int: ...

    @property
    def usually_selected(self) -> float: ...

    @property
    def views(self) -> int:
        """In how many ways a position is looked at. Each selects its own rows."""

    @property
    def sees_legal(self) -> bool:
        """Whether the rows depend on the legal moves."""

    def sum_rows(self, observation: Array, halves: Array, legal: Array, into: Summing, kept: int) -> Array:
        """Sum the rows that each view selects, and list those of the first `kept` views, or more.

        The list is `[views x B, 1 + most_selected]` int32: how many rows a view selects, and then those, in order.
        `legal` is a mask, or else lists of actions as in `Inputs.outputs`.
        """

    def select_in_torch(self, observation: Tensor, to_play: Tensor, legal: Tensor | None) -> tuple[Tensor, Tensor]:
        """The same for export: `[B, views, n]` candidate rows within the player's half, and 1 where each is selected.

        The row that is always on comes first, and then a candidate for each window of the `wiring`.
        """

    def stored(self) -> dict[str, Array]:
        """What a checkpoint has to hold, because the game and the settings alone do not fix it."""

    def restored(self, arrays: Mapping[str, Array]) -> "Features":
        """The features that `stored` gave `arrays` for."""

    def wiring(self, num_actions: int) -> Wiring | None:
        """The direct path from rows to moves, if the board has one."""
