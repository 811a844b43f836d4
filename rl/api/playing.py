"""Players for a Python program: a trained run, and the fixed opponents."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game
from envs.notation import notation_for
from envs.notation.positions import Position
from rl.analysis.figures import Analysis
from rl.api.checks import check_strength
from rl.api.positions import given_position

if TYPE_CHECKING:
    from envs.versus import Turn
    from rl.drawings.svg import Drawing
    from rl.players.player import Player as AnyPlayer
    from rl.runs.model import Model
    from rl.search.root import Result


class Player:
    """A trained network and its search, from `load_player`. With no level or clock, its move depends on the position.

    Where something is hidden it does not search, and draws its move from a mix that depends on its view alone.
    It is also an opponent for `envs:Versus-v0`. Give each thread its own.
    """

    def __init__(
        self, model: "Model", sims: int | None, seconds: float | None, level: int | None, seed: int | None
    ) -> None:
        from rl.players.adjustable_player import AdjustablePlayer
        from rl.players.strength import strength_of

        strength = strength_of(model.simulations(None), sims, seconds, level)
        self._model = model
        self._game = model.game
        self._notation = notation_for(model.game)
        self._player = AdjustablePlayer(model.player(strength.simulations), strength)
        self._random = np.random.default_rng(seed)
        self._seeded = seed is not None

    def move(self, position: Sequence[int | str] = (), *, state: Any = None, moves_played: int | None = None) -> int:
        """The action to play after the actions or names in `position`, or in a `state` of the user's own class.

        Where the class's `max_moves` may end a game, a search of a `state` needs its `moves_played`.
        """
        result = self._search(self._position(position, state, moves_played).state)
        return self._choose(result, self._random)

    def analyze(
        self, position: Sequence[int | str] = (), *, state: Any = None, moves_played: int | None = None
    ) -> Analysis:
        """The move, and the figures behind it."""
        from rl.analysis.mixes import mix_analysis, mix_at
        from rl.analysis.positions import analysis_of

        where = self._position(position, state, moves_played)
        result = self._search(where.state)
        move = self._choose(result, self._random)
        if self._player.mixed:
            return mix_analysis(self._notation, where.state, mix_at(self._game, self._player, where.state), move)
        return analysis_of(self._notation, where, result, row=0, move=move)

    def draw(
        self, position: Sequence[int | str] = (), *, state: Any = None, moves_played: int | None = None
    ) -> "Drawing":
        """The search's tree, as `python -m rl.analyze --draw` draws it."""
        from rl.analysis.mixes import no_tree
        from rl.drawings.mcts import draw_search

        if self._player.mixed:
            raise no_tree(self._game)
        where = self._position(position, state, moves_played)
        simulations = self._player.strength.simulations
        if simulations is None:  # as many as the clock allows
            simulations = self._search(where.state).simulations
        return draw_search(self._model, where, simulations)

    def __call__(self, turn: "Turn") -> int:
        if turn.game.name != self._game.name:
            raise UserError(f"this player is for {self._game.name}, not {turn.game.name}")
        return self._choose(self._search(turn.whole_state), self._random if self._seeded else turn.random)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Player":
        return self  # gymnasium copies an environment's arguments, and a network is too large for that

    def _position(self, position: Sequence[int | str], state: Any, moves_played: int | None) -> Position:
        searches = self._player.strength.simulations != 0  # the count is no input of a network
        return given_position(self._notation, position, state, moves_played, count_matters=searches)

    def _search(self, state: Array) -> "Result":
        from rl.analysis.positions import require_turn
        from rl.nets.hardware import torch_threads

        require_turn(self._notation, state)
        with torch_threads(1):
            return next(self._player.search(state))

    def _choose(self, result: "Result", random: np.random.Generator) -> int:
        return int(self._player.choose(result, random)[0])


def load_player(
    run: str | Path | None = None,
    *,
    game: Any = None,
    net: str | type | None = None,
    method: str | Path | None = None,
    sims: int | None = None,
    seconds: float | None = None,
    level: int | None = None,
    seed: int | None = None,
) -> Player:
    """The newest checkpoint of a run, or of the newest run. `sims=0` is the network alone.

    A `level` below 5 varies its moves, as does a game that hides something, and a `seed` repeats them.
    """
    check_strength(sims, seconds, level, seed)
    from rl.runs.model import load_model

    return Player(load_model(run, game, net, method), sims, seconds, level, seed)


def opponent(name: str) -> Callable[["Turn"], int]:
    """`random`, `minimax`, `minimax:DEPTH` or `mcts:SIMS`, as a function for `envs:Versus-v0`."""
    from rl.exact.choice import exact_solver
    from rl.players.fixed_opponents import make_opponent
    from rl.players.opponent_names import FIXED

    if not (isinstance(name, str) and name.partition(":")[0].strip().lower() in FIXED):
        raise UserError(
            f"unknown opponent {name!r:.80}. Choose random, minimax, minimax:DEPTH or mcts:SIMS; "
            "for a trained run, use load_player."
        )

    @lru_cache(maxsize=64)
    def for_game(game: Game) -> "AnyPlayer":
        if name.strip().lower() == "minimax":
            game.refuse_hidden_information()
        return make_opponent(name, exact_solver(game)).player

    return lambda turn: int(for_game(turn.game)(turn.whole_state, turn.random)[0])
