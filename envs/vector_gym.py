"""Any `Game` as a batched gymnasium environment, by the conventions of `envs.gym`. Self-play runs in one."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from envs.arrays import ONGOING, Array
from envs.chance import roll
from envs.errors import UserError
from envs.game import Game
from envs.gym_parts import RENDER_MODES, first_turns, forfeits, observation_space, scores
from envs.registry import make_game


class GameVectorEnv(VectorEnv):
    """`num_envs` games stepped as one batch. Infos hold `action_mask` (`[B, num_actions]` int8) and `to_play`.

    `states` is the batch of `Game` states. It is replaced at each step and reset, never changed in place.

    A game that ends starts again within the same step, whose infos then hold `final_obs` and player 0's
    `final_info["outcome"]`, with several players their `results` too. `envs.vector_modes` has gymnasium's other ways.

    `random` is where chance's moves come from until `reset` is given a seed.
    """

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP, "render_modes": RENDER_MODES, "render_fps": 2}

    def __init__(
        self, game: Game | str = "tictactoe", num_envs: int = 1, random: np.random.Generator | None = None
    ) -> None:
        if num_envs < 1:
            raise UserError(f"num_envs must be at least 1, not {num_envs}")
        self.game = make_game(game)
        self.num_envs = num_envs
        facts = self.game.facts
        self.single_observation_space = observation_space(self.game, facts)
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        if random is not None:
            self.np_random = random

        self._has_chance = facts.chance
        self._start = self.game.initial(1)
        self._rows = np.arange(num_envs)
        self.states = first_turns(self.game, num_envs, self.np_random)[0]

        self.last_outcomes = self.game.outcome(self.states)
        """What the last step's actions led to, as `Game.outcome` gives it."""
        self.last_results = self.game.results(self.states)
        """The same as `Game.results` gives it."""
        self.last_events = np.empty((num_envs, 0), np.int64)
        """Chance's moves in the last step, padded with -1."""
        self.last_out_of_moves = np.zeros(num_envs, np.bool_)
        """The games that the last step took to the class's `max_moves`."""

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Start games again: those in `options["reset_mask"]` (`[B]` bool), or all.

        `options["states"]` gives each of them a state to start from, with a player to move.
        """
        super().reset(seed=seed)
        options = options or {}
        rows = options.get("reset_mask", slice(None))
        self.states = self.states.copy()
        self.states[rows] = options["states"] if "states" in options else self._starts(rows)
        return self.game.observe(self.states), self._infos()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        actions = np.ascontiguousarray(actions, np.int64)
        if actions.shape != (self.num_envs,):
            raise UserError(f"expected {self.num_envs} actions, one for each game, but got shape {actions.shape}")
        movers = self.game.to_play(self.states)
        allowed = self._play(actions)
        outcomes, rewards = self._settle(movers, allowed)
        truncated = self.game.cut_off(self.states)
        self.last_outcomes = outcomes
        self.last_out_of_moves = self.game.out_of_moves(self.states)
        final_infos = self._end_games(outcomes, rewards, truncated)
        return self.game.observe(self.states), rewards, outcomes != ONGOING, truncated, self._infos() | final_infos

    def action_masks(self) -> Array:
        """`[B, num_actions]` bool: the legal actions. A game that has ended has none."""
        return self.game.legal(self.states)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from envs.gym_rendering import render_state

        turns = zip(self.states, self.game.to_play(self.states).tolist(), strict=True)
        return tuple(render_state(self.game, state, mover, self.render_mode) for state, mover in turns)

    def _play(self, actions: Array) -> Array:
        """Make the actions that are legal, and let chance move. Gives which were legal."""
        in_range = actions.view(np.uint64) < self.game.num_actions  # seen so, a negative action is a huge one
        allowed = in_range & self.action_masks()[self._rows, np.where(in_range, actions, 0)]
        if allowed.all():
            states = self.game.step(self.states, actions)
        else:
            states = self.states.copy()
            states[allowed] = self.game.step(states[allowed], actions[allowed])
        if self._has_chance:
            states, self.last_events = roll(self.game, states, self.np_random)
        self.states = states
        return allowed

    def _settle(self, movers: Array, allowed: Array) -> tuple[Array, Array]:
        """Player 0's outcomes, and the rewards of the players who have just moved."""
        outcomes = self.game.outcome(self.states)
        rewards = np.zeros(self.num_envs, np.float32)
        self.last_results = np.zeros_like(self.last_results)
        ended = np.flatnonzero((outcomes != ONGOING) | ~allowed)
        if len(ended):
            players = movers[ended]
            results = self.game.results(self.states.take(ended, axis=0))
            if not allowed.all():
                results = np.where(allowed[ended, None], results, forfeits(self.game, players))
                outcomes[ended] = results[:, 0]
            self.last_results[ended] = results
            rewards[ended] = scores(self.game, results[np.arange(len(ended)), players], players)
        return outcomes, rewards

    def _end_games(self, outcomes: Array, rewards: Array, truncated: Array) -> dict[str, Any]:
        """Start the games that have just ended again, and give the infos that say how they ended."""
        over = outcomes != ONGOING
        ended = over | truncated
        if not ended.any():
            return {}
        final_scores = np.where(over, scores(self.game, outcomes), 0) if self.game.scale.score_range else outcomes
        infos: dict[str, Any] = {
            "final_obs": self.game.observe(self.states),
            "_final_obs": ended,
            "final_info": {"outcome": final_scores, "_outcome": over},
            "_final_info": ended.copy(),
        }
        if self.game.scale.several:
            final_results = np.where(over[:, None], scores(self.game, self.last_results), 0)
            infos["final_info"] |= {"results": final_results, "_results": over.copy()}
        self.states[ended] = self._starts(ended)
        return infos

    def _starts(self, rows: Array | slice) -> Array:
        if self._has_chance:
            return first_turns(self.game, len(self._rows[rows]), self.np_random)[0]
        return self._start

    def _infos(self) -> dict[str, Any]:
        return {
            "action_mask": self.action_masks().view(np.int8),
            "_action_mask": np.ones(self.num_envs, np.bool_),
            "to_play": self.game.to_play(self.states),
            "_to_play": np.ones(self.num_envs, np.bool_),
        }
