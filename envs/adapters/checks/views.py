"""Checking that a player can act on a view: where two positions give the mover one view, all else must agree too."""

from collections.abc import Iterator
from random import Random

import numpy as np

from envs.adapters.checks.drawings import check_secrets
from envs.adapters.plain.node_game import Node, NodeGame
from envs.adapters.rules import draw_event, place_of
from envs.arrays import ONGOING, Array
from envs.errors import UserError
from envs.progress import part
from envs.walk import walk

_SAMPLE = 3000
"""How many positions of a large game are looked at."""
_GAMES = 4
_DECISIONS_KEPT = 12
"""How far a game is followed after one of its moves has been changed."""
_NUMBERS_AT_ONCE = 2**22


def check_views(game: NodeGame, is_drawn: bool = False) -> None:
    """In every position of a small game, or in a seeded sample of a large one's."""
    with part(status="checking the views"):
        graph = None if game.survey.positions is None else walk(game.uncounted, lambda positions, moves: False)
        nodes = _sample(game) if graph is None else graph.states.tolist()
        deciding = np.array([node for node in nodes if node.legal], object)
        first_with_view: dict[int, tuple[Node, int]] = {}
        parts = len(deciding) * int(np.prod(game.observation_shape)) // _NUMBERS_AT_ONCE + 1
        for states in np.array_split(deciding, parts):
            keys = game.view_keys(states, game.to_play(states)).tolist()
            for node, key, seen in zip(states.tolist(), keys, _observations(game, states), strict=True):
                first, first_seen = first_with_view.setdefault(key, (node, seen))
                if _legal(first) != _legal(node):
                    raise _refusal(game, first, node, "the legal moves differ", "which moves they may make")
                if first_seen != seen:
                    raise _refusal(game, first, node, "observe differs", "all that observe shows the network")
        if is_drawn:
            check_secrets(game, nodes)


def _observations(game: NodeGame, states: Array) -> list[int]:
    """A hash of each. What Nought encodes follows from the view anyway."""
    if not game.rules.observes:
        return [0] * len(states)
    return [hash((seen + np.float32(0)).tobytes()) for seen in game.observe(states)]  # adding turns -0.0 into 0.0


def _sample(game: NodeGame) -> list[Node]:
    """Random games, and the same with one move or event changed, which some player may not see."""
    random = Random(0)
    size = _SAMPLE // game.slowness
    start = game.initial(1)[0]
    games = [[start, *_play_on(game, start, [], size // (2 * _GAMES), random)] for _ in range(_GAMES)]
    nodes = [node for played in games for node in played]
    for _ in range(size):
        if len(nodes) >= size:
            break
        played = random.choice(games)
        changed = int((len(played) - 1) * random.random() ** 2)  # secrets are mostly made early
        moves = [None, *played[-1].line()[changed + 1 :]]
        decisions = 0
        for node in _play_on(game, played[changed], moves, len(moves), random):
            nodes.append(node)
            decisions += bool(node.legal)
            if decisions > _DECISIONS_KEPT:
                break
    return nodes


def _play_on(game: NodeGame, node: Node, moves: list[int | None], most: int, random: Random) -> Iterator[Node]:
    """With each of `moves` that can be made, and otherwise at random."""
    for ply in range(most):
        if node.outcome != ONGOING:
            return
        options = _legal(node) or [event for event, _ in node.odds]
        move = moves[ply] if ply < len(moves) else None
        if move not in options:
            move = draw_event(node.odds, random) if node.odds else random.choice(options)
        node = game.step(np.full(1, node, object), np.array([move]))[0]
        yield node


def _legal(node: Node) -> list[int]:
    return sorted(set(np.frombuffer(node.legal, np.int16).tolist()))


def _refusal(game: NodeGame, one: Node, other: Node, difference: str, knowledge: str) -> UserError:
    view = game.render_as(one, one.player).replace("\n", "; ")[:300]
    return UserError(
        f"In {game.name}, player {one.player} is to move and has the same view in two positions, but {difference}:\n"
        f"  {place_of(one.line(), game.rules)}\n"
        f"  {place_of(other.line(), game.rules)}\n"
        f"That view is: {view}\n"
        f"A view must hold all that the player knows, which includes {knowledge}."
    )
