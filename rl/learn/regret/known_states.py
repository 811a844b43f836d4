"""The states that sampled games have met, as numbered nodes. It only saves time: no result depends on what it holds."""

import math

import numpy as np

from envs.arrays import CHANCE, Array
from envs.chance import branches
from envs.game import Game
from envs.jit import kernel
from rl.search.pool import with_room

START = 0
"""The node of the first state."""

OVER = -2
FORCED = -3
"""A node's `mover` once the game is over, and where a player has only one move."""

MEMORY_BYTES = 384 * 2**20
_STATE_BYTES = 700
_LINKS_A_STATE = 32
"""So many links cost about as much as a state does."""
_UNSEEN = -1

NODE = np.dtype(
    [
        ("view", "u8"),  # the same for the nodes that a mover cannot tell apart
        ("first", "i4"),  # its links are first .. first + count - 1
        ("count", "i4"),
        ("way_in", "i4"),  # the link that leads here
        ("mover", "i1"),
        ("counted", "?"),  # whether it is in `work`
    ],
    align=True,
)
LINK = np.dtype([("probability", "f8"), ("parent", "i4"), ("move", "i4"), ("child", "i4")], align=True)


class KnownStates:
    """A tree of `NODE`s, with a `LINK` for each legal move or event. A link is stepped when it is first followed."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._node_bytes = _STATE_BYTES + 4 * math.prod(game.observation_shape)
        keys = np.random.PCG64(0)
        self._number_keys = np.asarray(keys.random_raw(math.prod(game.observation_shape)))
        self._action_keys = np.asarray(keys.random_raw(game.num_actions))
        self._seat_keys = np.asarray(keys.random_raw(game.num_players))
        self.clear()

    @property
    def is_full(self) -> bool:
        return self.size * self._node_bytes + self._links_used * LINK.itemsize > MEMORY_BYTES

    def clear(self) -> None:
        start = self.game.initial(1)
        self.states = start[:0]
        self.nodes = np.empty(0, NODE)
        self.results = np.empty((0, self.game.num_players), np.float32)
        self.links = np.empty(0, LINK)
        self.size = 0
        self._links_used = 0
        self.work = 0.0
        """The different states that were reached since `restart_count`, whether they were known before or not."""
        self.add(start)

    def restart_count(self) -> None:
        self.nodes["counted"] = False
        self.work = 0.0

    def follow(self, nodes: Array, places: Array) -> Array:
        """The nodes that a move from each of `nodes` leads to. `places` count among each one's own moves."""
        links = self.nodes["first"][nodes] + places
        unseen = np.unique(links[self.links["child"][links] == _UNSEEN])
        if len(unseen):
            before = self.states[self.links["parent"][unseen]]
            after = self.game.step(before, self.links["move"][unseen].astype(np.int64))
            children = self.add(after)
            self.links["child"][unseen] = children
            self.nodes["way_in"][children] = unseen
        reached = self.links["child"][links]
        uncounted = np.unique(reached[~self.nodes["counted"][reached]])
        self.nodes["counted"][uncounted] = True
        self.work += len(uncounted) + int(self.nodes["count"][uncounted].sum()) / _LINKS_A_STATE
        return reached

    def draw_events(self, nodes: Array, luck: Array) -> Array:
        """The place of the event that each `luck`, from 0 up to 1, stands for."""
        places = np.empty(len(nodes), np.int64)
        _draw_events(self.nodes, self.links, nodes, luck, places)
        return places

    def moves(self, nodes: Array, width: int) -> Array:
        """`[B, width]`: the legal moves, padded with -1."""
        places = np.arange(width)
        is_legal = places < self.nodes["count"][nodes, None]
        links = self.nodes["first"][nodes, None] + places * is_legal
        return np.where(is_legal, self.links["move"][links], -1)

    def line_to(self, node: int) -> list[int]:
        """The moves and events from the start."""
        moves = []
        while node != START:
            link = self.links[self.nodes["way_in"][node]]
            moves.append(int(link["move"]))
            node = link["parent"]
        return moves[::-1]

    def add(self, states: Array) -> Array:
        """Ask the rules about new `states`. Returns their nodes."""
        game = self.game
        added = np.arange(self.size, self.size + len(states))
        rows, moves, probabilities = branches(game, states)
        counts = np.bincount(rows, minlength=len(states))
        movers = game.to_play(states).copy()
        movers[counts == 1] = FORCED
        movers[rows[probabilities > 0]] = CHANCE
        movers[counts == 0] = OVER

        nodes = np.zeros(len(states), NODE)
        nodes["view"] = self._views(states, movers, rows, moves)
        nodes["first"] = self._links_used + counts.cumsum() - counts
        nodes["count"] = counts
        nodes["mover"] = movers
        links = np.empty(len(rows), LINK)
        links["probability"] = probabilities
        links["parent"] = added[rows]
        links["move"] = moves
        links["child"] = _UNSEEN

        self.states = _appended(self.states, self.size, states)
        self.nodes = _appended(self.nodes, self.size, nodes)
        self.results = _appended(self.results, self.size, game.results(states))
        self.links = _appended(self.links, self._links_used, links)
        self.size += len(states)
        self._links_used += len(links)
        return added

    def _views(self, states: Array, movers: Array, rows: Array, moves: Array) -> Array:
        """A hash of all that the network is told of the mover's view: the observation, the seat and the legal moves."""
        deciding = movers >= 0
        views = np.zeros(len(states), np.uint64)
        seen = self.game.observe(states[deciding]).reshape(-1, len(self._number_keys))
        views[deciding] = _hashes(seen.view(f"u{seen.itemsize}"), self._number_keys) + self._seat_keys[movers[deciding]]
        is_action = deciding[rows]
        np.add.at(views, rows[is_action], self._action_keys[moves[is_action]])
        return views


def _appended(pool: Array, used: int, more: Array) -> Array:
    pool = with_room(pool, used, len(more))
    pool[used : used + len(more)] = more
    return pool


@kernel(_nrt=False)
def _draw_events(nodes: Array, links: Array, rolling: Array, luck: Array, places: Array) -> None:
    for b in range(len(rolling)):
        node = nodes[rolling[b]]
        place = 0
        total = links[node.first].probability
        while total <= luck[b] and place < node.count - 1:
            place += 1
            total += links[node.first + place].probability
        places[b] = place


@kernel
def _hashes(numbers: Array, keys: Array) -> Array:
    """Of each row. A float's low bits are mostly zero, so each product's high bits are folded into its low ones."""
    hashes = np.zeros(len(numbers), np.uint64)
    for b in range(len(numbers)):
        for place in range(len(keys)):
            product = (np.uint64(numbers[b, place]) ^ keys[place]) * np.uint64(0x9E3779B97F4A7C15)
            hashes[b] += (product ^ (product >> np.uint64(32))) * (keys[place] | np.uint64(1))
    return hashes
