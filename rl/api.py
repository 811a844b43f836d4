"""Nought from Python. docs/api.md is the reference; every other module is internal.

from rl import api

run = api.train("tictactoe")
api.load_player(run).move([4, 0])
api.evaluate(run, vs="minimax")["network"]["losses"]

Actions count from 0 here. torch and Numba are imported by the first call that needs them.
"""

import operator
import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from envs.errors import UserError
from rl.console.messages import say
from rl.settings.limits import MAX_GAMES, MAX_SEED, MAX_SIMULATIONS

if TYPE_CHECKING:
    from envs.game import Array
    from envs.versus import Turn
    from rl.runs.agent import Agent

__all__ = ["Analysis", "Player", "UserError", "evaluate", "export", "load_player", "opponent", "train"]


def train(
    game: Any = None,
    *,
    net: str | type | None = None,
    preset: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    minutes: float | None = None,
    run_dir: str | Path | None = None,
    resume: bool = False,
    start_from: str | Path | None = None,
) -> Path:
    """Train as `python -m rl.train` does, and give the run's folder. An interrupt saves the run before it is raised."""
    from rl.runs import training
    from rl.settings.base import flatten

    given = {
        "game": game,
        "net.kind": net,
        "seed": seed,
        "minutes": minutes,
        "start_from": start_from and str(start_from),
    }
    overrides = flatten(settings or {}) | {key: value for key, value in given.items() if value is not None}
    outcome = training.train(None if preset is None else str(preset), overrides, run_dir, resume)
    if outcome is None:
        raise SystemExit(0)  # under torchrun, the run is rank 0's
    if outcome.summary:
        say(outcome.summary)
    if outcome.stop:
        say(f"Stopped and saved. To go on, add: run_dir={str(outcome.folder)!r}, resume=True")
        raise KeyboardInterrupt if outcome.stop.signal == signal.SIGINT else SystemExit(outcome.stop.exit_status)
    return outcome.folder


@dataclass(frozen=True)
class Analysis:
    move: int
    value: float
    """From -1 to 1, for the player to move."""
    policy: list[float]
    """Over all actions; 0 for an illegal one."""
    name: str = ""
    """Of `move`, such as `f5`. For a move with no name it is the number that a person would type, counted from 1."""


class Player:
    """A trained network and its search, from `load_player`. Its move depends on the position alone.

    It is also an opponent for `envs:Versus-v0`. Give each thread its own.
    """

    def __init__(self, agent: "Agent", sims: int | None) -> None:
        self._game, self._player = agent.game, agent.player(sims)

    def move(self, position: Sequence[int | str] = (), *, state: Any = None) -> int:
        """The action to play after the actions or names in `position`, or in a `state` of the user's own class."""
        return self.analyze(position, state=state).move

    def analyze(self, position: Sequence[int | str] = (), *, state: Any = None) -> Analysis:
        return self._search(self._after(position) if state is None else self._own_state(state))

    def __call__(self, turn: "Turn") -> int:
        if turn.game.name != self._game.name:
            raise UserError(f"this player is for {self._game.name}, not {turn.game.name}")
        return self._search(turn.state).move

    def __deepcopy__(self, memo: dict[int, Any]) -> "Player":
        return self  # gymnasium copies an environment's arguments, and nothing about a player changes

    def _search(self, states: "Array") -> Analysis:
        from envs.notation.labels import names_or_numbers
        from rl.nets.hardware import torch_threads

        with torch_threads(1):
            result = next(self._player.search(states))
        policy = result.by_action(result.policy, self._game.num_actions)[0]
        move = int(result.moves[0])
        return Analysis(move, float(result.value[0]), policy.tolist(), *names_or_numbers(self._game, states, [move]))

    def _after(self, position: Sequence[int | str]) -> "Array":
        import numpy as np

        from envs.notation.labels import read_move
        from envs.notation.positions import parse_position

        game = self._game
        if isinstance(position, str):
            return parse_position(game, position).state
        try:
            actions = [_action_or_name(move) for move in position]
        except TypeError:
            raise UserError(f"a position is a list of actions, not {position!r:.80}; a state goes in state=") from None
        states = game.initial(1)
        for ply, action in enumerate(actions):
            if isinstance(action, str):
                action = read_move(game, self._unfinished(states), action)
            elif action not in np.flatnonzero(game.legal(states)).tolist():
                raise UserError(f"action {action} is illegal after the actions {actions[:ply]}; actions count from 0")
            states = game.step(states, np.array([action], np.int64))
        return self._unfinished(states)

    def _own_state(self, state: Any) -> "Array":
        from envs.adapters.code import names_code
        from envs.game import Adapted

        game = self._game
        if not (isinstance(game, Adapted) and names_code(game.name)):
            raise UserError(f"state= is for a game of your own. For {game.name}, give the actions so far.")
        return self._unfinished(game.state_of(state))

    def _unfinished(self, states: "Array") -> "Array":
        if not self._game.legal(states).any():
            raise UserError("the game is already over")
        return states


def load_player(
    run: str | Path | None = None, *, game: Any = None, net: str | type | None = None, sims: int | None = None
) -> Player:
    """The newest checkpoint of a run, or of the newest run. `sims=0` is the network alone."""
    from rl.runs.agent import load_agent

    _check_range("sims", sims, 0, MAX_SIMULATIONS)
    return Player(load_agent(run, game, net), sims)


def evaluate(
    run: str | Path | None = None,
    *,
    game: Any = None,
    net: str | type | None = None,
    vs: str | Path | None = None,
    positions: Sequence[str | Path] | str | Path = (),
    games: int = 200,
    sims: int | None = None,
    seed: int = 0,
) -> dict[str, Any]:
    """The object that `python -m rl.eval --json` prints."""
    from rl.runs import evaluation

    _check_range("games", games, 1, MAX_GAMES)
    _check_range("sims", sims, 0, MAX_SIMULATIONS)
    _check_range("seed", seed, 0, MAX_SEED)
    files = [positions] if isinstance(positions, str | Path) else positions
    [report] = evaluation.evaluate(
        run, game=game, net=net, vs=vs, positions=files, games=games, simulations=sims, seed=seed
    )
    return report


def export(run: str | Path | None, out: str | Path, *, game: Any = None, net: str | type | None = None) -> Path:
    """Write the run's network as an ONNX file, as `python -m rl.export` does."""
    from rl.runs.agent import load_agent
    from rl.runs.onnx_file import write_onnx
    from rl.store.outputs import output_path

    path = output_path(out)
    write_onnx(load_agent(run, game, net), path)
    return path


def opponent(name: str) -> Callable[["Turn"], int]:
    """`random`, `minimax`, `minimax:DEPTH` or `mcts:SIMS`, as a function for `envs:Versus-v0`."""
    from rl.exact import exact_solver
    from rl.judge.opponents import is_fixed_opponent, make_opponent

    if not (isinstance(name, str) and is_fixed_opponent(name)):
        raise UserError(
            f"unknown opponent {name!r:.80}. Choose random, minimax, minimax:DEPTH or mcts:SIMS; "
            "for a trained run, use load_player."
        )
    for_game = lru_cache(maxsize=64)(lambda game: make_opponent(name, exact_solver(game)).play)
    return lambda turn: int(for_game(turn.game)(turn.state, turn.random)[0])


def _action_or_name(move: Any) -> int | str:
    """Text that is a number raises `TypeError`, since it is unclear whether it counts from 0 or from 1."""
    return move if isinstance(move, str) and not move.strip().isdigit() else operator.index(move)


def _check_range(name: str, value: Any, low: int, high: int) -> None:
    if value is not None and not (hasattr(value, "__index__") and low <= value <= high):
        raise UserError(f"{name} should be a whole number from {low:,} to {high:,}, not {value!r:.80}")
