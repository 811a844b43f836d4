"""What `gymnasium.make_vec` calls, and the batched environment that leaves the end of a game to be seen."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode

from envs.arrays import ONGOING, Array
from envs.errors import UserError
from envs.game import Game
from envs.gym_parts import scores
from envs.gym_rendering import checked_render_mode
from envs.vector_gym import GameVectorEnv


def make_vector_env(
    game: Game | str = "tictactoe",
    num_envs: int = 1,
    render_mode: str | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
    random: np.random.Generator | None = None,
) -> GameVectorEnv:
    """`autoreset_mode` says when a game that ends starts again."""
    mode = _autoreset_mode(autoreset_mode)
    if mode is AutoresetMode.SAME_STEP:
        env = GameVectorEnv(game, num_envs, random)
    else:
        env = LateResetVectorEnv(game, num_envs, random, mode)
    env.render_mode = checked_render_mode(render_mode)
    return env


class LateResetVectorEnv(GameVectorEnv):
    """A game's last position is the step's observation, and the infos then hold player 0's `outcome`."""

    def __init__(
        self, game: Game | str, num_envs: int, random: np.random.Generator | None, autoreset_mode: AutoresetMode
    ) -> None:
        super().__init__(game, num_envs, random)
        self.autoreset_mode = autoreset_mode
        self.metadata = self.metadata | {"autoreset_mode": autoreset_mode}
        self._outcomes = self.last_outcomes
        """Of the games that have ended and not yet started again. After an illegal move the state does not show it."""
        self._results = self.last_results
        """Each player's, in those games."""
        self._truncated = np.zeros(num_envs, np.bool_)
        """The games that were cut off, and have not yet started again."""

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        rows = (options or {}).get("reset_mask", slice(None))
        self._outcomes = self._outcomes.copy()
        self._outcomes[rows] = ONGOING
        self._truncated[rows] = False
        return super().reset(seed=seed, options=options)

    def action_masks(self) -> Array:
        return super().action_masks() & ~self._ended()[:, None]

    def _end_games(self, outcomes: Array, rewards: Array, truncated: Array) -> dict[str, Any]:
        """A game that ended in an earlier step ignores its action. This corrects the three arrays for it."""
        ended_before = self._ended()
        rewards[ended_before] = 0
        outcomes[ended_before] = self._outcomes[ended_before]
        if self.autoreset_mode is AutoresetMode.NEXT_STEP:
            self.states[ended_before] = self._starts(ended_before)
            outcomes[ended_before] = ONGOING
            truncated[ended_before] = False
        self._outcomes = outcomes
        self._results = np.where(ended_before[:, None], self._results, self.last_results)
        self._truncated = truncated.copy()
        return {}

    def _ended(self) -> Array:
        return (self._outcomes != ONGOING) | self._truncated

    def _infos(self) -> dict[str, Any]:
        infos = super()._infos()
        over = self._outcomes != ONGOING
        if over.any():
            infos |= {"outcome": np.where(over, scores(self.game, self._outcomes), 0), "_outcome": over}
            if self.game.scale.several:
                results = np.where(over[:, None], scores(self.game, self._results), 0)
                infos |= {"results": results, "_results": over.copy()}
        return infos


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        modes = ", ".join(known.value for known in AutoresetMode)
        raise UserError(f"unknown autoreset mode {mode!r}; choose one of {modes}") from None
