"""Any `Game` as a PettingZoo AEC environment. Actions keep Nought's numbering: cells count row by row."""

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from envs.arrays import Array
from envs.extras import require
from envs.gym import GameEnv
from envs.gym_parts import RENDER_MODES

if TYPE_CHECKING:
    from pettingzoo import AECEnv
else:
    AECEnv = require("pettingzoo", "games").AECEnv


class PettingZooEnv(AECEnv):
    """An agent for each seat, from `player_0` on, which observes only its own view. One may be selected twice in a row.

    An illegal move loses. Chance is no agent: the environment makes its moves, from the seed.
    """

    metadata = {"name": "nought_v0", "render_modes": RENDER_MODES, "render_fps": 2, "is_parallelizable": False}

    def __init__(self, game: Any = "tictactoe", render_mode: str | None = None) -> None:
        super().__init__()
        env = GameEnv(game, render_mode)
        self._env = env
        self.render_mode = render_mode
        self.possible_agents = [f"player_{player}" for player in range(env.game.num_players)]
        count = env.game.num_actions
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(observation=env.observation_space, action_mask=spaces.Box(0, 1, (count,), np.int8))
            for agent in self.possible_agents
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        _, self._info = self._env.reset(seed=seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._info["to_play"]]

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        _, _, over, truncated, self._info = self._env.step(action)
        self.truncations = dict.fromkeys(self.agents, truncated)
        if over:
            self.rewards = {agent: float(self._env.score(player)) for player, agent in enumerate(self.agents)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        self.agent_selection = self.agents[self._info["to_play"]]

    def observe(self, agent: str) -> dict[str, Array]:
        """The position as `agent` sees it. The mask is empty for the agent that waits."""
        player = self.possible_agents.index(agent)
        mask = self._info["action_mask"].copy()
        if player != self._info["to_play"]:
            mask[:] = 0
        return {"observation": self._env.game.observe_as(self._env.state, player)[0], "action_mask": mask}

    def render(self) -> Any:
        return self._env.render()

    def close(self) -> None:
        self._env.close()
