"""Making a move in an environment, and reading whose turn it then is, what they see and what they may do."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from envs.adapters.aec.copying import DrewANumber
from envs.adapters.rules import MAX_ACTIONS, MAX_OBSERVATION, BrokenRule
from envs.arrays import Array
from envs.errors import UserError
from envs.user_code import describe_failure

MASK = "action_mask"

USES_LUCK = (
    "PettingZoo has no way to say how likely each event is, which the search and the solvers need. "
    "Write a game with dice or cards as a class with chances(state)."
)


class Turn(NamedTuple):
    player: int
    legal: tuple[int, ...]
    """Empty once the game is over."""
    seen: bytes
    """The player's observation, as float32 of `Agents.shape`."""
    totals: tuple[float, ...]
    """Each player's rewards so far."""


@contextmanager
def environments_code(name: str) -> Iterator[None]:
    """A failure in the block becomes a `BrokenRule` that shows the user's lines."""
    try:
        yield
    except DrewANumber as drawn:
        raise DrewANumber(f"{name} uses random numbers (it calls {drawn}). {USES_LUCK}") from None
    except (UserError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise BrokenRule(f"{name} {describe_failure(error)}") from error


class Agents:
    """The agents of an environment that has been reset, as players. Player 0 is whoever moves first."""

    def __init__(self, name: str, env: Any) -> None:
        self.name = name
        self.names = sorted(env.possible_agents, key=lambda agent: agent != env.agent_selection)
        if len(self.names) > 2:
            raise UserError(
                f"{name} has {len(self.names)} agents, and Nought reads PettingZoo's environments for one or two. "
                "Write a game for three or more as a class, with num_players."
            )
        actions = [env.action_space(agent) for agent in self.names]
        for space in actions:
            if not isinstance(space, spaces.Discrete):
                raise UserError(f"{name} has the actions {str(space)[:200]}, and Nought needs them to be Discrete")
        self.counts = [int(space.n) for space in actions]
        self.first_actions = [int(space.start) for space in actions]
        self.num_actions = max(self.counts)

        whole_spaces = [env.observation_space(agent) for agent in self.names]
        self.spaces = [_without_mask(space) for space in whole_spaces]
        shapes = {_shape_of(space) for space in self.spaces}
        if len(shapes) > 1:
            raise UserError(f"the agents of {name} have observations of different shapes, and one network plays both")
        self.shape = shapes.pop()
        # PettingZoo puts planes last, and networks want them first. A short first side says that they are already.
        self.planes_last = len(self.shape) == 3 and self.shape[0] >= min(self.shape[1:])
        if self.planes_last:
            self.shape = (self.shape[2], *self.shape[:2])
        for what, size, most in (
            ("actions", self.num_actions, MAX_ACTIONS),
            ("numbers in an observation", math.prod(self.shape), MAX_OBSERVATION),
        ):
            if size > most:
                raise UserError(f"{name} has {size:,} {what}; the limit is {most:,}")

    def first_turn(self, env: Any) -> Turn:
        return self._turn(env, (0.0,) * len(self.names))

    def play(self, env: Any, turn: Turn, action: int) -> Turn:
        """Changes `env`, which is at `turn`."""
        env.step(action + self.first_actions[turn.player])
        rewards = env.rewards
        totals = [total + float(rewards.get(agent, 0)) for agent, total in zip(self.names, turn.totals, strict=True)]
        return self._turn(env, tuple(totals))

    def view(self, env: Any, player: int) -> bytes:
        return self._numbers(env.observe(self.names[player]), player)

    def array(self, seen: bytes) -> Array:
        return np.frombuffer(seen, np.float32).reshape(self.shape)

    def _turn(self, env: Any, totals: tuple[float, ...]) -> Turn:
        playing = [agent for agent in env.agents if not (env.terminations[agent] or env.truncations[agent])]
        if playing and env.agent_selection not in playing:  # an agent that is out takes one last, empty step
            env.step(None)
        agent = env.agent_selection
        player = self.names.index(agent)
        observation = env.observe(agent)
        if playing:
            return Turn(player, self._legal(env, observation, player), self._numbers(observation, player), totals)
        self._check_zero_sum(totals)
        seen = bytes(4 * math.prod(self.shape)) if observation is None else self._numbers(observation, player)
        return Turn(player, (), seen, totals)

    def _legal(self, env: Any, observation: Any, player: int) -> tuple[int, ...]:
        agent = self.names[player]
        mask = observation.get(MASK) if isinstance(observation, Mapping) else None
        if mask is None:
            mask = env.infos.get(agent, {}).get(MASK)
        if mask is None:
            return tuple(range(self.counts[player]))
        mask = np.asarray(mask)
        if mask.shape != (self.counts[player],):
            raise BrokenRule(f"{self.name} gave an {MASK} of shape {mask.shape}, for {self.counts[player]} actions")
        legal = tuple(mask.nonzero()[0].tolist())
        if not legal:
            raise BrokenRule(
                f"{self.name} gives {agent} no legal action before the end. Set terminations, or let it pass"
            )
        return legal

    def _numbers(self, observation: Any, player: int) -> bytes:
        space = self.spaces[player]
        if isinstance(observation, Mapping):
            observation = {key: part for key, part in observation.items() if key != MASK}
            if len(observation) == 1:
                (observation,) = observation.values()
        if not isinstance(space, spaces.Box | spaces.MultiBinary):
            observation = spaces.flatten(space, observation)
        numbers = np.asarray(observation, np.float32)
        if numbers.size != math.prod(self.shape):
            raise BrokenRule(f"{self.name} gave an observation of shape {numbers.shape}, which is not its space's")
        if not np.isfinite(numbers).all():
            raise BrokenRule(f"{self.name} gave an observation with a number that is not finite")
        if self.planes_last:
            numbers = numbers.reshape(space.shape).transpose(2, 0, 1)
        return numbers.tobytes()

    def _check_zero_sum(self, totals: tuple[float, ...]) -> None:
        if len(totals) == 2 and not math.isclose(totals[0], -totals[1], rel_tol=1e-6, abs_tol=1e-6):
            raise BrokenRule(
                f"{self.name} is not zero-sum: in one game the rewards of {self.names[0]} added up to {totals[0]:g}, "
                f"and those of {self.names[1]} to {totals[1]:g}. What one gains the other must lose, as with 1 and -1."
            )


def _without_mask(space: Any) -> Any:
    if not isinstance(space, spaces.Dict):
        return space
    parts = {key: part for key, part in space.items() if key != MASK}
    return next(iter(parts.values())) if len(parts) == 1 else spaces.Dict(parts)


def _shape_of(space: Any) -> tuple[int, ...]:
    if isinstance(space, spaces.Box | spaces.MultiBinary):
        return space.shape or (1,)
    return (spaces.flatdim(space),)
