"""The page's questions for the search. Moves count from 1 here.

The network plays with several simulations under way at once, which is quicker. What the page shows of a position comes
from a search that runs them one at a time, so that its table, its tree and its steps are all of one search.
"""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.chance import roll
from envs.errors import UserError
from envs.notation import Notation
from rl.analysis.explaining_player import ExplainingPlayer
from rl.analysis.thoughts import Thought, in_units, in_units_if_known
from rl.search.tree_view import Node
from rl.web.checkpoints import Checkpoints
from rl.web.game_rules import GameRules
from rl.web.inside_search import Describe, node_json, picking_text, simulation_json
from rl.web.luck import Luck
from rl.web.positions import position_json
from rl.web.priority import SearchPriority

MAX_SIMULATIONS = 10_000
"""What a request may ask for, unless the server itself was started with more."""

KEPT_TREES = 2
"""Those that were last looked into, so that opening one move after another needs no new search."""


class SearchAnswers:
    """In a question, None stands for the server's own setting."""

    def __init__(
        self,
        checkpoints: Checkpoints,
        rules: GameRules,
        luck: Luck,
        priority: SearchPriority,
        simulations: int,
        level: int,
        seconds: float | None,
    ) -> None:
        self.simulations = simulations
        self.max_simulations = max(MAX_SIMULATIONS, simulations)
        self.level = level
        self.seconds = seconds
        self.picking = picking_text(checkpoints.served.config)
        self._notation = rules.notation
        self._checkpoints = checkpoints
        self._rules = rules
        self._luck = luck
        self._priority = priority
        self._kept_tree = lru_cache(KEPT_TREES)(self._grow_tree)
        # There is one player on the clock, which keeps its tree from move to move.
        self._kept_timed_player = lru_cache(1)(self._timed_player)
        self._on_the_clock = threading.Lock()

    def warm_up(self) -> None:
        """Load the kernels, so that the first move is as quick as the rest."""
        game = self._notation.game
        state, _ = roll(game, game.initial(1), np.random.default_rng(0))
        if not game.is_over(state)[0]:
            self._player(simulations=8, checkpoint=None).think(state)

    def search(
        self,
        moves: Sequence[int],
        simulations: int | None,
        checkpoint: int | None,
        level: int | None = None,
        seed: int | None = None,
    ) -> dict[str, Any]:
        """What the network plays after `moves`, and why."""
        state = self._rules.turn_after(moves)
        level = level or self.level
        random = self._luck.after(moves, seed)
        with self._priority.searching():
            if simulations is None and self.seconds is not None:
                with self._on_the_clock:
                    thought = self._kept_timed_player(checkpoint).reply(state, level, random)
            else:
                thought = self._player(simulations, checkpoint).reply(state, level, random)
        return _thought_json(self._notation, state, thought)

    def thought(self, moves: Sequence[int], simulations: int | None, checkpoint: int | None) -> dict[str, Any]:
        """What it thinks after `moves` at its best, one simulation at a time."""
        state = self._rules.turn_after(moves)
        with self._priority.searching():
            thought = self._player(simulations, checkpoint, gather=False).think(state)
        return _thought_json(self._notation, state, thought)

    def tree(
        self, moves: Sequence[int], simulations: int | None, checkpoint: int | None, path: Sequence[int]
    ) -> dict[str, Any]:
        """The node that `path` leads to, in the tree that `thought` grows after `moves`."""
        thought, root = self._kept_tree(tuple(moves), simulations, checkpoint)
        return node_json(root, thought.action, path, self._describe_after(moves))

    def simulation(
        self, moves: Sequence[int], simulations: int | None, checkpoint: int | None, number: int
    ) -> dict[str, Any]:
        """What that simulation of `thought`'s search does, counted from 1."""
        state = self._rules.turn_after(moves)
        with self._priority.searching():
            simulation = self._player(simulations, checkpoint).simulation(state, number)
        return simulation_json(simulation, self._describe_after(moves))

    def _grow_tree(self, moves: Sequence[int], simulations: int | None, checkpoint: int | None) -> tuple[Thought, Node]:
        state = self._rules.turn_after(moves)
        with self._priority.searching():
            return self._player(simulations, checkpoint, gather=False).think_with_tree(state)

    def _player(self, simulations: int | None, checkpoint: int | None, gather: bool = True) -> ExplainingPlayer:
        """A new one, since requests are answered side by side."""
        simulations = self.simulations if simulations is None else simulations
        if simulations > self.max_simulations:
            raise UserError(f"simulations: the limit is {self.max_simulations:,}")
        return ExplainingPlayer(self._checkpoints.model_at(checkpoint), simulations, gather=gather)

    def _timed_player(self, checkpoint: int | None) -> ExplainingPlayer:
        return ExplainingPlayer(self._checkpoints.model_at(checkpoint), self.simulations, self.seconds)

    def _describe_after(self, moves: Sequence[int]) -> Describe:
        return lambda further_moves: position_json(self._rules, [*moves, *further_moves])


def _thought_json(notation: Notation, state: Array, thought: Thought) -> dict[str, Any]:
    game = notation.game
    options = [
        {
            "prior": option.prior,
            "visits": option.visits,
            "value": in_units_if_known(game, state, option.value),
            "move": option.action + 1,
        }
        for option in thought.options
    ]
    return {
        "options": options,
        "value": in_units(game, state, thought.value),
        "network_value": in_units_if_known(game, state, thought.network_value),
        "seat_values": thought.seat_values and [game.scale.in_units(value) for value in thought.seat_values],
        "proven": thought.proven,
        "simulations": thought.simulations,
        "line": notation.line_text(state, thought.line),
        "move": thought.action + 1,
        "player": int(game.to_play(state)[0]),
    }
