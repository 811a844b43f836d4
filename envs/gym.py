"""Any `Game` as a gymnasium environment, in which the agent moves for every player.

Observations are the mover's, a reward is for the player who just moved, and an illegal move loses the game.
With scores, rewards and outcomes are in the game's units. The environment makes chance's moves itself, from its seed.
A game that reaches the safety limit is truncated, with no reward and no outcome.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from envs.arrays import CHANCE, Array
from envs.chance import roll
from envs.chance_events import NO_EVENT
from envs.game import Game
from envs.gym_parts import RENDER_MODES, first_turns, forfeits, observation_space, scores
from envs.gym_rendering import checked_render_mode, render_state
from envs.registry import make_game


class GameEnv(gymnasium.Env):
    """One game. `info` holds `action_mask` (int8) and `to_play`, and once the game is over player 0's `outcome`.

    In a game for several players it then also holds `results`, with one for each.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}
    state: Array
    moves: list[int]
    """The game so far, events included."""
    movers: list[int]
    """Who made each of those: a player, or `CHANCE`."""
    results: list[float] | None
    """Each player's, once the game is over. After an illegal move the state does not show them."""
    truncated: bool

    def __init__(self, game: Game | str = "tictactoe", render_mode: str | None = None) -> None:
        self.game = make_game(game)
        self.render_mode = checked_render_mode(render_mode)
        self._facts = self.game.facts
        self.observation_space = observation_space(self.game, self._facts)
        self.action_space = spaces.Discrete(self.game.num_actions)
        self._begin(np.random.default_rng(0))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._begin(self.np_random)
        return self._observation(), self._info()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        reward = 0.0
        if not self._has_ended():
            player = self.mover()
            self._play(np.asarray(action).item())
            reward = float(self.score(player))
        return self._observation(), reward, self.results is not None, self.truncated, self._info()

    def action_masks(self) -> Array:
        """`[num_actions]` bool: the legal actions. MaskablePPO calls this."""
        if self._has_ended():
            return np.zeros(self.game.num_actions, np.bool_)
        return self.game.legal(self.state)[0]

    def render(self) -> Any:
        return render_state(self.game, self.state[0], self._viewer(), self.render_mode)

    def mover(self) -> int:
        return int(self.game.to_play(self.state)[0])

    def score(self, player: int) -> float:
        """The player's result in the game's units, or 0 before the end."""
        return 0 if self.results is None else scores(self.game, self.results[player], player)

    def _begin(self, random: np.random.Generator) -> None:
        self.state, events = first_turns(self.game, 1, random)
        self.moves = [event for event in events[0].tolist() if event != NO_EVENT]
        self.movers = [CHANCE] * len(self.moves)
        self.results = None
        self.truncated = False

    def _play(self, action: Any) -> None:
        if action not in range(self.game.num_actions) or not self.action_masks()[int(action)]:
            self.results = forfeits(self.game, self.game.to_play(self.state))[0].tolist()
            return
        mover = self.mover()
        after = self.game.step(self.state, np.array([action], np.int64))
        self.state, events = roll(self.game, after, self.np_random)
        self.moves += [int(action), *events[0].tolist()]
        self.movers += [mover] + [CHANCE] * len(events[0])
        self.truncated = bool(self.game.cut_off(self.state)[0])
        if self.game.is_over(self.state)[0]:
            self.results = self.game.results(self.state)[0].tolist()

    def _has_ended(self) -> bool:
        return self.results is not None or self.truncated

    def _viewer(self) -> int:
        """Whose view is rendered."""
        return self.mover()

    def _observation(self) -> Array:
        return self.game.observe(self.state)[0].copy()

    def _info(self) -> dict[str, Any]:
        info = {"action_mask": self.action_masks().astype(np.int8), "to_play": self.mover()}
        if self.results is not None:
            info["outcome"] = self.score(0)
            if self.game.scale.several:
                info["results"] = [self.score(player) for player in range(self.game.num_players)]
        return info
