"""Any `Game` as a single-agent gymnasium environment, in which a function plays every other seat."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.gym import GameEnv
from envs.sides import seat_of


@dataclass(frozen=True)
class Turn:
    """What an opponent is given. The first five fields and `view` are public."""

    observation: Array
    action_mask: Array
    """`[num_actions]` bool."""
    to_play: int
    moves: tuple[int, ...]
    """The game so far, chance's events included. Where something is hidden, only this player's own moves."""
    random: np.random.Generator
    """The environment's own, so that a seed repeats a game."""
    game: Any
    state: Array | None
    """None where something is hidden."""
    view: Any = None
    """The state as the user's class has it or, where something is hidden, only this player's `view`."""
    whole_state: Any = field(default=None, repr=False)
    """For Nought's own players, which keep to their view."""


def random_opponent(turn: Turn) -> int:
    return int(turn.random.choice(np.flatnonzero(turn.action_mask)))


class VersusEnv(GameEnv):
    """A step is the agent's move and then the opponent's, which may be none or several.

    Rewards and observations are the agent's, after the last move too. In a solitaire the opponent is never asked.
    """

    def __init__(
        self,
        game: Any = "tictactoe",
        opponent: Callable[[Turn], int] = random_opponent,
        side: str = "random",
        render_mode: str | None = None,
    ) -> None:
        if not callable(opponent):
            raise UserError(f"opponent should be a function, such as rl.api.opponent({opponent!r})")
        super().__init__(game, render_mode)
        self._place = None if side == "random" else seat_of(side, self.game.name, self.game.num_players, "random")
        """How many seats the agent is after the player who begins. None if each game draws that."""
        self.opponent = opponent
        self.side = side
        self._seat = self.mover()
        """The player that the agent is."""
        self._rewarded = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        place = self._random_place() if self._place is None else self._place
        self._seat = (self.mover() + place) % self.game.num_players
        self._rewarded = False
        self._let_opponent_move()
        return self._observation(), self._info()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        super().step(action)
        self._let_opponent_move()
        over = self.results is not None
        reward = 0 if self._rewarded else self.score(self._seat)
        self._rewarded = over
        return self._observation(), float(reward), over, self.truncated, self._info()

    def _random_place(self) -> int:
        players = self.game.num_players
        return players - 1 - int(players * self.np_random.random())

    def _viewer(self) -> int:
        return self._seat

    def _observation(self) -> Array:
        return self.game.observe_as(self.state, self._seat)[0]

    def _let_opponent_move(self) -> None:
        while not self._has_ended() and self.mover() != self._seat:
            legal = np.flatnonzero(self.action_masks()).tolist()
            action = self.opponent(self._turn())
            if np.size(action) != 1 or np.asarray(action).item() not in legal:
                raise UserError(f"the opponent chose {action!r:.80}, which is illegal after the actions {self.moves}")
            super().step(action)

    def _turn(self) -> Turn:
        return Turn(
            observation=self.game.observe_as(self.state, self.mover())[0],
            action_mask=self.action_masks().copy(),
            to_play=self.mover(),
            moves=self._moves_known_to(self.mover()),
            random=self.np_random,
            game=self.game,
            state=None if self._facts.hidden else self.state,
            view=self.game.own_view(self.state[0], self.mover()),
            whole_state=self.state,
        )

    def _moves_known_to(self, player: int) -> tuple[int, ...]:
        if not self._facts.hidden:
            return tuple(self.moves)
        return tuple(move for move, mover in zip(self.moves, self.movers, strict=True) if mover == player)
