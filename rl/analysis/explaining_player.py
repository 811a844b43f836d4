"""A player that searches one position at a time, and says why it chose its move."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from envs.arrays import Array
from rl.analysis.thoughts import Thought, if_known, options_of
from rl.players.levels import LEVELS, moves_at, simulations_at
from rl.players.search_player import SearchPlayer
from rl.players.timed_search import TimedSearch
from rl.runs.exactness import allows_proofs
from rl.runs.model import Model
from rl.search.cache import LOST
from rl.search.root import Result
from rl.search.trace import Simulation, trace
from rl.search.tree_view import Move, Node

LONGEST_LINE = 16


class ExplainingPlayer:
    """For one thread at a time. Each search has a new tree, so what it finds depends on the position alone.

    With `seconds`, `think` and `reply` search for that long instead, and keep their tree. Unless it may `gather`,
    it runs one simulation at a time, which is slower, and is what `simulation` tells.
    """

    def __init__(self, model: Model, simulations: int, seconds: float | None = None, gather: bool = True) -> None:
        self.model = model
        self.game = model.game
        self.iteration = model.iteration
        self.simulations = simulations
        self.seconds = seconds
        player = model.player(simulations)
        assert isinstance(player, SearchPlayer), "with something hidden there is no search to explain"
        self._searcher = player.searcher
        self._rule = replace(player.rule, gather=gather)
        self._clock = None if seconds is None else TimedSearch(player)

    def think(self, state: Array) -> Thought:
        """Search a batch of one unfinished state."""
        result, root = self._search(state, level=None)
        return self._thought(state, result, root, int(result.moves[0]))

    def reply(self, state: Array, level: int | None, random: np.random.Generator) -> Thought:
        """`think`, but with the search and the move of a level."""
        if level not in LEVELS:
            return self.think(state)
        result, root = self._search(state, level)
        action = int(moves_at(level, result, random.random(1))[0])
        return self._thought(state, result, root, action)

    def think_with_tree(self, state: Array) -> tuple[Thought, Node]:
        """`think`, and the root of its tree, which can be read until the next call of any method."""
        self._searcher.clear()
        result, root = self._searcher.grow(state, self._rule)
        return self._thought(state, result, root, int(result.moves[0])), root

    def simulation(self, state: Array, number: int) -> Simulation | None:
        """What that simulation does in a search of one descent at a time, counted from 1. None if there are fewer."""
        if number > self.simulations:
            return None
        self._searcher.clear()
        return trace(self._searcher, self._rule, state, number)

    def _search(self, state: Array, level: int | None) -> tuple[Result, Node]:
        self._searcher.clear()
        simulations = simulations_at(level, self.simulations)
        if self._clock is not None and self.seconds is not None:
            return self._clock.search(state, self.seconds, simulations if level in LEVELS else None)
        return self._searcher.grow(state, replace(self._rule, simulations=simulations))

    def _thought(self, state: Array, result: Result, root: Node, action: int) -> Thought:
        return Thought(
            options=options_of(self.game, state, result, 0),
            action=action,
            value=float(result.value[0]),
            network_value=if_known(result.network_value[0]),
            proven=bool(result.proven[0]) and allows_proofs(self.game),
            simulations=result.simulations,
            line=tuple(islice(self._line(root, action), LONGEST_LINE)),
            seat_values=None if result.seat_values is None else tuple(result.seat_values[0].tolist()),
        )

    def _line(self, node: Node, action: int) -> Iterator[int]:
        """Walk down the tree for as long as it has an opinion."""
        while True:
            move = next(move for move in node.moves if move.action == action)
            yield action
            yield from move.forced
            child = move.child
            state = child.state if child else self.game.step(node.state, np.array([action], np.int64))
            if not self.game.legal(state).any():  # it is over, or chance moves and nothing can be expected
                return
            if child and self.simulations and (child.visits > 1 or child.proof is not None):
                node = child
                action = favourite(child).action
            elif not self.simulations or move.proof is not None:  # there is no search, or the look-ahead has it
                result, node = self._searcher.grow(state, self._rule)
                action = int(result.moves[0])
            else:
                return


def favourite(node: Node) -> Move:
    """The most visited of the moves that keep the node's proven result or, where it has none, are not proven lost."""

    def is_sound(move: Move) -> bool:
        return move.proof != LOST if node.proof is None else move.proof == node.proof

    return max(node.moves, key=lambda move: (is_sound(move), move.visits))
