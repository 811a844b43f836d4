"""Any `Game` as a gymnasium environment, single or batched, in which the agent moves for both players.

Observations are the mover's, a reward is for the player who just moved, and an illegal move loses the game.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from envs.errors import UserError
from envs.game import ONGOING, Array, Board, Game
from envs.registry import make_game

RENDER_MODES = ["ansi", "rgb_array"]


def observation_space(game: Game) -> spaces.Box:
    if isinstance(game, Board):
        return spaces.Box(0, 1, game.observation_shape, np.uint8)
    if game.observe(game.initial(1)).dtype == np.uint8:
        return spaces.Box(0, 255, game.observation_shape, np.uint8)
    largest = float(np.finfo(np.float32).max)
    return spaces.Box(-largest, largest, game.observation_shape, np.float32)


def render_state(game: Game, state: Any, mode: str | None) -> Any:
    """One state as text (`ansi`) or as `[height, width, 3]` uint8 (`rgb_array`)."""
    if mode == "rgb_array":
        from envs.picture import draw_state

        return draw_state(game, state)
    return game.render(state) if mode == "ansi" else None


class GameEnv(gymnasium.Env):
    """One game. `info` holds `action_mask` (int8) and `to_play`, and once the game is over player 0's `outcome`."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}

    def __init__(self, game: Game | str = "tictactoe", render_mode: str | None = None) -> None:
        self.game = make_game(game)
        self.render_mode = _checked(render_mode)
        self.observation_space = observation_space(self.game)
        self.action_space = spaces.Discrete(self.game.num_actions)
        self.state = self.game.initial(1)
        self._outcome = ONGOING

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.state, self._outcome = self.game.initial(1), ONGOING
        return self._observation(), self._info()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if self._outcome != ONGOING:
            return self._observation(), 0.0, True, False, self._info()
        action = np.asarray(action).item()
        sign = 1 - 2 * int(self.game.to_play(self.state)[0])
        if action in range(self.game.num_actions) and self.action_masks()[int(action)]:
            self.state = self.game.step(self.state, np.array([action], np.int64))
            self._outcome = int(self.game.outcome(self.state)[0])
        else:
            self._outcome = -sign
        over = self._outcome != ONGOING
        return self._observation(), float(sign * self._outcome if over else 0), over, False, self._info()

    def action_masks(self) -> Array:
        """`[num_actions]` bool: the legal actions. MaskablePPO calls this."""
        return self.game.legal(self.state)[0] & (self._outcome == ONGOING)

    def render(self) -> Any:
        return render_state(self.game, self.state[0], self.render_mode)

    def _observation(self) -> Array:
        return self.game.observe(self.state)[0].copy()

    def _info(self) -> dict[str, Any]:
        info = {"action_mask": self.action_masks().astype(np.int8), "to_play": int(self.game.to_play(self.state)[0])}
        return info if self._outcome == ONGOING else {**info, "outcome": self._outcome}


class GameVectorEnv(VectorEnv):
    """`num_envs` games stepped as one batch. Infos hold `action_mask` (`[B, num_actions]` int8) and `to_play`.

    `states` is the batch of `Game` states. It is replaced at each step and reset, never changed in place.

    `autoreset_mode` says when a game that ends starts again. By default that is within the same step, whose infos then
    hold `final_obs` and `final_info["outcome"]`. In the other modes the last position is the step's observation, and
    the infos hold `outcome`. An outcome is player 0's.
    """

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP, "render_modes": RENDER_MODES, "render_fps": 2}

    def __init__(
        self,
        game: Game | str = "tictactoe",
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
    ) -> None:
        if num_envs < 1:
            raise UserError(f"num_envs must be at least 1, not {num_envs}")
        self.game = make_game(game)
        self.num_envs = num_envs
        self.render_mode = _checked(render_mode)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space = observation_space(self.game)
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.states = self.game.initial(num_envs)
        self._start = self.game.initial(1)
        self._rows = np.arange(num_envs)
        self._outcomes = np.full(num_envs, ONGOING, np.int8)
        """Of the games that have ended and not yet started again. After an illegal move the state does not show it."""

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Start games again: those in `options["reset_mask"]` (`[B]` bool), or all.

        `options["states"]` gives each of them an unfinished state to start from, in place of the initial one.
        """
        super().reset(seed=seed)
        options = options or {}
        rows = options.get("reset_mask", slice(None))
        self.states, self._outcomes = self.states.copy(), self._outcomes.copy()
        self.states[rows], self._outcomes[rows] = options.get("states", self._start), ONGOING
        return self.game.observe(self.states), self._infos()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        actions = np.ascontiguousarray(actions, np.int64)
        if actions.shape != (self.num_envs,):
            raise UserError(f"expected {self.num_envs} actions, one for each game, but got shape {actions.shape}")
        ended_before = self._outcomes != ONGOING
        states, outcomes, rewards = self._play(actions)
        final: dict[str, Any] = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            over = outcomes != ONGOING
            if over.any():
                final = {"final_obs": self.game.observe(states), "_final_obs": over.copy()}
                final |= {"final_info": {"outcome": outcomes, "_outcome": over.copy()}, "_final_info": over.copy()}
                states[over] = self._start
        else:
            rewards[ended_before], outcomes[ended_before] = 0, self._outcomes[ended_before]
            if self.autoreset_mode is AutoresetMode.NEXT_STEP:
                states[ended_before], outcomes[ended_before] = self._start, ONGOING
            self._outcomes, over = outcomes, outcomes != ONGOING
        self.states = states
        return self.game.observe(states), rewards, over, np.zeros(self.num_envs, np.bool_), self._infos() | final

    def _play(self, actions: Array) -> tuple[Array, Array, Array]:
        """The states after the actions, player 0's outcomes and the movers' rewards. An illegal action loses."""
        game = self.game
        signs = 1 - 2 * game.to_play(self.states)
        in_range = actions.view(np.uint64) < game.num_actions
        allowed = self.action_masks()[self._rows, actions * in_range] & in_range
        if allowed.all():
            states = game.step(self.states, actions)
            outcomes = game.outcome(states)
        else:
            states = self.states.copy()
            states[allowed] = game.step(states[allowed], actions[allowed])
            outcomes = np.where(allowed, game.outcome(states), -signs)
        return states, outcomes, (outcomes * signs * (outcomes != ONGOING)).astype(np.float32)

    def action_masks(self) -> Array:
        """`[B, num_actions]` bool: the legal actions. A game that has ended has none."""
        legal = self.game.legal(self.states)
        return legal if self.autoreset_mode is AutoresetMode.SAME_STEP else legal & (self._outcomes == ONGOING)[:, None]

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return tuple(render_state(self.game, state, self.render_mode) for state in self.states)

    def _infos(self) -> dict[str, Any]:
        every = np.ones(self.num_envs, np.bool_)
        mask, to_play = self.action_masks().view(np.int8), self.game.to_play(self.states)
        infos = {"action_mask": mask, "_action_mask": every, "to_play": to_play, "_to_play": every.copy()}
        if (over := self._outcomes != ONGOING).any():
            infos |= {"outcome": self._outcomes * over, "_outcome": over}
        return infos


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        modes = ", ".join(known.value for known in AutoresetMode)
        raise UserError(f"unknown autoreset mode {mode!r}; choose one of {modes}") from None


def _checked(render_mode: str | None) -> str | None:
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise UserError(f"unknown render mode {render_mode!r}; choose {' or '.join(RENDER_MODES)}")
    return render_mode
