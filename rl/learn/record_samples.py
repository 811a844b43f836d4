"""Recorded games as training samples. The games are replayed side by side."""

from collections.abc import Iterator, Sequence

import numpy as np

from envs.arrays import CHANCE, ONGOING, Array
from envs.errors import UserError
from envs.game import Game
from envs.progress import report
from envs.records import Record
from envs.records.targets import Targets
from rl.learn.samples import Samples, joined
from rl.search.several import from_the_mover

MOST_CELLS = 2**20
"""Games x actions that are replayed at once."""


def samples_of(
    game: Game, records: Sequence[Record], lookahead: bool, share: float, random: np.random.Generator
) -> Samples:
    """A sample for a random `share` of the players' moves. With the `lookahead`, they are as it shows them."""
    at_once = max(1, MOST_CELLS // game.num_actions)
    parts: list[Samples] = []
    for first in range(0, len(records), at_once):
        games = _Games(game, records[first : first + at_once])
        for states, places in games.decisions():
            report(status=f"{first:,} of {len(records):,} replayed")
            policy = games.policies(states, places)
            allowed, is_asked = _as_the_search_asks(game, states, lookahead)
            policy[~allowed] = 0
            kept = is_asked & policy.any(axis=1) & (random.random(len(states)) < share)
            if kept.any():
                values = games.values(states[kept], places[kept])
                parts.append(_samples(game, states[kept], allowed[kept], policy[kept], values))
    return joined(parts) if parts else {"value": np.empty(0, np.float32)}


def has_a_result(record: Record) -> bool:
    """A loss on time or by forfeit says nothing about the positions."""
    return record.results is not None and record.ending not in ("time", "forfeit")


class _Games:
    """Some records, with their moves and targets end to end. A *place* is a move's index among them all."""

    def __init__(self, game: Game, records: Sequence[Record]) -> None:
        self.game = game
        self.records = records
        self.lengths = np.array([len(record.moves) for record in records])
        self.first_places = self.lengths.cumsum() - self.lengths
        self.moves = np.array([move for record in records for move in record.moves], np.int64)
        self.owners = np.arange(len(records)).repeat(self.lengths)
        """The record that each place is in."""
        each = [record.targets or _moves_as_targets(record) for record in records]
        self.targets = Targets(*map(np.concatenate, zip(*each, strict=True)))
        self.first_entries = self.targets.sizes.cumsum() - self.targets.sizes
        even = (0.0,) * game.num_players
        self.results = np.array([record.results if has_a_result(record) else even for record in records])

    def decisions(self) -> Iterator[tuple[Array, Array]]:
        """For each ply: the states in which a player moves, and the places of those moves."""
        states = np.concatenate([record.start for record in self.records])
        for ply in range(self.lengths.max()):
            rows = np.flatnonzero(self.lengths > ply)
            places = self.first_places[rows] + ply
            chosen = self.game.movers(states[rows]) != CHANCE
            if chosen.any():
                yield states[rows[chosen]], places[chosen]
            states[rows] = self.game.step(states[rows], self.moves[places])

    def policies(self, states: Array, places: Array) -> Array:
        """`[B, num_actions]`, all 0 for a move with no target."""
        sizes = self.targets.sizes[places]
        rows = np.arange(len(places)).repeat(sizes)
        within_policy = np.arange(len(rows)) - (sizes.cumsum() - sizes)[rows]
        entries = self.first_entries[places][rows] + within_policy
        entries_used = self.targets.probabilities[entries] > 0
        rows = rows[entries_used]
        entries = entries[entries_used]
        actions = self.targets.actions[entries]
        self._require_legal(self.game.legal(states), places, rows, actions)
        policy = np.zeros((len(places), self.game.num_actions), np.float32)
        policy[rows, actions] = self.targets.probabilities[entries]
        return policy

    def values(self, states: Array, places: Array) -> Array:
        """The file's target or, failing that, how the game ended for the player to move.

        A file has no targets for the other seats. Where the network has values for them, they learn how it ended.
        """
        results = from_the_mover(self.results[self.owners[places]], self.game.to_play(states)).astype(np.float32)
        written = self.targets.values[places]
        results[:, 0] = np.where(np.isnan(written), results[:, 0], written)
        return results if self.game.scale.several else results[:, 0]

    def _require_legal(self, legal: Array, places: Array, rows: Array, actions: Array) -> None:
        exists = actions < self.game.num_actions
        faults = np.flatnonzero(~(exists & legal[rows, np.where(exists, actions, 0)]))
        if len(faults):
            place = places[rows[faults[0]]]
            owner = self.owners[place]
            record = self.records[owner]
            index = place - self.first_places[owner]
            cause = f"policies[{index}] has action {actions[faults[0]]}, which is not legal there"
            raise UserError(f"{record.path}, line {record.line}: {cause}")


def _moves_as_targets(record: Record) -> Targets:
    """The move that was played has all the probability."""
    count = len(record.moves)
    return Targets(
        values=np.full(count, np.nan, np.float32),
        sizes=np.ones(count, np.int32),
        actions=np.array(record.moves, np.int32),
        probabilities=np.ones(count, np.float32),
    )


def _as_the_search_asks(game: Game, states: Array, lookahead: bool) -> tuple[Array, Array]:
    """The moves among which the network chooses, and whether it is asked at all."""
    if not lookahead:
        return game.legal(states), np.ones(len(states), bool)
    moves, verdicts = game.lookahead(states)
    return moves, (verdicts == ONGOING) & (moves.sum(axis=1) > 1)


def _samples(game: Game, states: Array, allowed: Array, policy: Array, values: Array) -> Samples:
    width = allowed.sum(axis=1).max()
    allowed_first = np.argsort(~allowed, axis=1, kind="stable")[:, :width]
    is_padding = ~np.take_along_axis(allowed, allowed_first, axis=1)
    policy = np.take_along_axis(policy, allowed_first, axis=1)
    return {
        "observation": game.observe(states).reshape(len(states), -1),
        "to_play": game.to_play(states),
        "actions": np.where(is_padding, -1, allowed_first).astype(np.int16),
        "policy": policy / policy.sum(axis=1, keepdims=True),
        "value": values,
    }
