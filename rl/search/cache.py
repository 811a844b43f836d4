"""The evaluation cache: every position that any tree has met, with what the game and the network said about it.

Positions link to their children, so a search that stays among known positions calls neither the game nor the network.
No value that a search finds is written here, so a search's result does not depend on what the cache holds.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np

from envs.arrays import ONGOING, Array
from envs.game import Chances, Game
from envs.jit import inner, kernel, lowest_bit, prefetch
from rl.search.pool import EMPTY, empty_index, with_room


class Evaluator(Protocol):
    def __call__(self, states: Array, legal: Callable[[], Array] | None = None, /) -> tuple[Array, Array]:
        """Float32 logits `[B, num_actions]` and values `[B]`, from -1 to 1 for the player to move.

        With a result for each seat, the values are `[B, players]`, counted from that player.
        A caller that already has the states' legal moves offers them, to save asking the rules again.
        """


WON = 1
LOST = -1
UNPROVEN = ONGOING
"""A proof is a position's exact value for the mover: 0 for a draw, and with chance or scores anything from -1 to 1."""

UNSEEN = -1
ASKED = -2
"""A link's `child` before the move has been stepped."""

MIN_PRIOR = 1e-12

_NO_LINKS = np.empty(0, np.int64)
_NO_VERDICTS = np.empty(0, np.int8)

POSITION = np.dtype(
    [
        ("key", "u8"),
        ("group", "i4"),  # positions are shared only within a group
        ("first", "i4"),  # its links are first .. first + count - 1
        ("first_node", "i4"),  # of the first tree that met it, or EMPTY
        ("value", "f4"),  # the network's, for the mover
        ("proof", "f4"),  # for the mover: the game is over, or the look-ahead has decided it
        ("count", "i2"),
        ("to_play", "i1"),
        ("chance", "?"),  # its links are events and their priors probabilities, so the network is not asked
        ("forced", "?"),  # the look-ahead leaves one move, so the network is not asked; only a root can be so
    ],
    align=True,
)
LINK = np.dtype([("child", "i4"), ("action", "i4"), ("prior", "f4")], align=True)


class Cache:
    """The positions met since the last `clear`, as `POSITION`s, and their moves, as `LINK`s."""

    record = POSITION

    def __init__(self, game: Game, evaluate: Evaluator, lookahead: bool) -> None:
        self.game = game
        self.evaluate = evaluate
        self.lookahead = lookahead
        self.states = game.initial(1024).copy()
        self.positions = np.empty(1024, self.record)
        self.links = np.empty(1024, LINK)
        self.index = empty_index(1024)
        self.size = self.links_used = 0
        self.widest = 1
        """The most links that any position has had."""
        self.evaluations = 0

    @property
    def nbytes(self) -> int:
        per_position = self.record.itemsize + 2 * self.index.itemsize + self.states[:1].nbytes
        return self.size * per_position + self.links_used * LINK.itemsize

    def clear(self) -> None:
        self.index.fill(EMPTY)
        self.size = self.links_used = 0

    def find(self, states: Array, groups: Array, links: Array = _NO_LINKS) -> Array:
        """`[B]` int32 rows of `positions`, to which any `links` now lead. The new ones are evaluated in one batch."""
        if self.size + len(states) > len(self.positions):
            self.positions = with_room(self.positions, self.size, len(states))
            self.states = with_room(self.states, self.size, len(states))
            self.index = empty_index(len(self.positions))
            _reindex(self.positions, self.size, self.index)
        rows = np.empty(len(states), np.int32)
        new = np.empty(len(states), np.int64)
        keys = self.game.keys(states)
        count = _look_up(self.positions, self.size, self.index, keys, groups, rows, new, self.links, links)
        if count:
            self._add(states if count == len(states) else states.take(new[:count], axis=0))
        return rows

    def follow(self, parents: Array, links: Array, actions: Array, groups: Array) -> None:
        """Step the moves `links` of the positions `parents`, and remember where they and any forced moves lead."""
        step = self.game.step_past_forced if self.lookahead else self.game.step
        self.find(step(self.states.take(parents, axis=0), actions), groups, links)

    def _add(self, states: Array) -> None:
        """Fill the next rows of `positions`, which `_look_up` has set aside."""
        rows = slice(self.size, self.size + len(states))
        self.size = rows.stop
        self.states[rows] = states
        positions = self.positions[rows]
        moves, verdicts = self.game.lookahead(states) if self.lookahead else (self.game.legal(states), _NO_VERDICTS)
        self._add_links(positions, moves, self.game.chances(states))

        to_play = self.game.to_play(states)
        wanted = np.empty(len(states), np.int64)
        count = _write_proofs(positions, to_play, self.game.outcome(states), verdicts, self.lookahead, wanted)
        if count:
            wanted = wanted[:count]
            legal = None if self.lookahead else partial(moves.take, wanted, 0)
            logits, values = self.evaluate(states.take(wanted, 0), legal)
            self._store(positions, wanted, logits, values)
            self.evaluations += count

    def _store(self, positions: Array, rows: Array, logits: Array, values: Array) -> None:
        _write_evaluations(positions, self.links, rows, logits, values)

    def _add_links(self, positions: Array, moves: Array, chances: Chances) -> None:
        needed = int(np.count_nonzero(moves)) + len(chances.rows)
        self.links = with_room(self.links, self.links_used, needed)
        self.links_used, widest = _write_links(positions, self.links, self.links_used, moves, *chances)
        self.widest = max(self.widest, widest)


@kernel(inline="always")
def _slot(key: int, group: int, index: Array) -> int:
    mixed = (np.uint64(key) ^ (np.uint64(key) >> np.uint64(29))) + np.uint64(group) * np.uint64(0xD1B54A32D192ED03)
    return int(np.int64((mixed * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)) & (len(index) - 1))


@kernel(_nrt=False)
def _reindex(positions: Array, size: int, index: Array) -> None:
    for row in range(size):
        slot = _slot(positions[row].key, positions[row].group, index)
        while index[slot] != EMPTY:
            slot = (slot + 1) & (len(index) - 1)
        index[slot] = row


@kernel(_nrt=False)
def _look_up(
    positions: Array,
    size: int,
    index: Array,
    keys: Array,
    groups: Array,
    rows: Array,
    new: Array,
    links: Array,
    leading: Array,
) -> int:
    """Fill `rows`, adding unknown keys after `size`. `new` gets their places in the batch; returns how many."""
    count = 0
    for b in range(len(keys)):
        ahead = min(b + 12, len(keys) - 1)
        prefetch(index, _slot(keys[ahead], groups[ahead], index))
        slot = _slot(keys[b], groups[b], index)
        while index[slot] != EMPTY:
            if positions[index[slot]].key == keys[b] and positions[index[slot]].group == groups[b]:
                break
            slot = (slot + 1) & (len(index) - 1)
        if index[slot] == EMPTY:
            index[slot] = size + count
            positions[size + count].key = keys[b]
            positions[size + count].group = groups[b]
            new[count] = b
            count += 1
        rows[b] = index[slot]
        if len(leading):
            links[leading[b]].child = rows[b]
    return count


@kernel(_nrt=False)
def _write_links(
    positions: Array, links: Array, used: int, moves: Array, event_rows: Array, events: Array, probabilities: Array
) -> tuple[int, int]:
    """Give each position a link for each move or event. Returns the links now used, and the most of one position."""
    widest = 0
    e = 0
    for b in range(len(positions)):
        position = positions[b]
        position.first = used
        for start in range(0, moves.shape[1], 64):
            bits = _as_bits(moves[b, start : start + 64])
            while bits:
                _write_link(links[np.uint32(used)], start + lowest_bit(bits), 1.0)
                bits &= bits - np.uint64(1)
                used += 1
        position.chance = False
        while e < len(events) and event_rows[e] == b:
            _write_link(links[used], events[e], probabilities[e])
            position.chance = True
            used += 1
            e += 1
        position.count = used - position.first
        widest = max(widest, position.count)
    return used, widest


@inner
def _write_link(link: Any, action: int, prior: float) -> None:
    link.child = UNSEEN
    link.action = action
    link.prior = prior


@kernel(_nrt=False)
def _write_proofs(
    positions: Array, to_play: Array, outcome: Array, verdicts: Array, lookahead: bool, wanted: Array
) -> int:
    """Store what the rules decide. `wanted` gets the places of those that need the network; returns how many."""
    count = 0
    for b in range(len(positions)):
        position = positions[b]
        position.to_play = to_play[b]
        verdict = verdicts[b] if lookahead else UNPROVEN
        position.proof = verdict if outcome[b] == ONGOING else outcome[b] * (-1 if to_play[b] else 1)
        position.forced = lookahead and position.proof == UNPROVEN and position.count == 1
        position.value = 0.0
        position.first_node = EMPTY
        if position.proof == UNPROVEN and not position.forced and not position.chance:
            wanted[count] = b
            count += 1
    return count


@inner
def _as_bits(flags: Array) -> np.uint64:
    """Up to 64 bools, as the bits of a word."""
    bits = np.uint64(0)
    for i in range(len(flags)):
        bits |= np.uint64(flags[i]) << np.uint64(i)
    return bits


@kernel(_nrt=False)
def _write_evaluations(positions: Array, links: Array, rows: Array, logits: Array, values: Array) -> None:
    """A softmax over the legal moves alone. No prior is zero or NaN, whatever the logits."""
    for b in range(len(rows)):
        position = positions[rows[b]]
        position.value = values[b] if abs(values[b]) <= 1 else 0.0
        own = links[np.uint32(position.first) :]
        top = np.float32(-np.inf)
        for i in range(position.count):
            own[i].prior = logits[b, np.uint32(own[i].action)]
            top = max(top, own[i].prior)
        total = 0.0
        for i in range(position.count):
            weight = np.exp(own[i].prior - top)
            own[i].prior = weight if weight > MIN_PRIOR else MIN_PRIOR
            total += own[i].prior
        scale = np.float32(1 / total)
        for i in range(position.count):
            own[i].prior *= scale
