"""Checking a class's `drawing`: that it gives shapes, and that they show a player no more than their view."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from envs.adapters.plain.class_rules import UserRules
from envs.adapters.plain.node_game import Node, NodeGame
from envs.adapters.rules import BrokenRule, place_of
from envs.errors import UserError
from envs.shapes import Shape

_POSITIONS = 8
"""How many of a game are drawn, for every player."""
_MOST_COMPARED = 3000


def check_shapes(rules: UserRules, line: Sequence[int]) -> None:
    """Along one game, with its start and its end."""
    chosen = {len(line) * step // _POSITIONS for step in range(_POSITIONS + 1)}
    state = rules.initial()
    for ply in range(len(line) + 1):
        try:
            for player in range(rules.num_players) if ply in chosen else ():
                rules.drawer.draw(state, player)
        except BrokenRule as error:
            raise error.after(line[:ply]) from error.__cause__
        if ply < len(line):
            state = rules.step(state, line[ply])


def check_secrets(game: NodeGame, nodes: Sequence[Node]) -> None:
    """Positions that give a player one view must give them one drawing, whoever is to move."""
    states = np.array(nodes, object)
    for player in range(game.num_players):
        first_with_view: dict[int, Node] = {}
        pairs = []
        for node, key in zip(nodes, game.view_keys(states, np.full(len(nodes), player)).tolist(), strict=True):
            first = first_with_view.setdefault(key, node)
            if first.identity != node.identity:
                pairs.append((first, node))
        most = _MOST_COMPARED // (game.num_players * game.slowness)
        for one, other in pairs[:: len(pairs) // most + 1]:
            _compare(game, one, other, player)


def _compare(game: NodeGame, one: Node, other: Node, player: int) -> None:
    # Reading shapes takes much longer than comparing what the class gave.
    if _text_of_answer(game, one, player) == _text_of_answer(game, other, player):
        return
    shapes = game.drawing(one, player)
    other_shapes = game.drawing(other, player)
    if shapes != other_shapes:
        view = game.render_as(one, player).replace("\n", "; ")[:300]
        raise UserError(
            f"In {game.name}, drawing shows player {player} something that is not in their view. They have the same "
            f"view in two positions, but {_difference(shapes, other_shapes)}:\n"
            f"  {place_of(one.line(), game.rules)}\n"
            f"  {place_of(other.line(), game.rules)}\n"
            f"That view is: {view}\n"
            "Draw only from self.view(state, player), and sort any set. Add to the view whatever else they may see."
        )


def _text_of_answer(game: NodeGame, node: Node, player: int) -> str:
    rules: Any = game.rules
    try:
        return repr(rules.own_drawing(node.state, player))
    except BrokenRule as error:
        raise error.after(node.line()) from error.__cause__


def _difference(shapes: list[Shape], others: list[Shape]) -> str:
    if len(shapes) != len(others):
        return "one drawing has more shapes"
    one, other = next(pair for pair in zip(shapes, others, strict=True) if pair[0] != pair[1])
    keys = [key for key in ("kind", "text", *one, *other) if one.get(key) != other.get(key)]
    return f"the {keys[0]} of a shape is {one.get(keys[0])!r} in one and {other.get(keys[0])!r} in the other"
