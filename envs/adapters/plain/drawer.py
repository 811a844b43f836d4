"""What a seat sees of a user's game, as shapes: the class's own `drawing`, or else a look that Nought gives it.

An exported page runs this file too, and those that it imports, so none of them may compute with NumPy.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property, partial
from typing import Any, Protocol

from envs.adapters.checks.mutation import is_hashable
from envs.adapters.plain.board_shapes import Stack, board_shapes
from envs.adapters.plain.read_cells import read_cells
from envs.adapters.plain.table_shapes import TableLook
from envs.shapes import NotShapes, Shape, read_shapes


class SharedBoard(Protocol):
    """One that every seat may see."""

    layout: Any
    """Its `BoardLayout`."""

    def stacks(self, state: Any) -> Sequence[Stack]: ...


class Drawer:
    """`rules` are `UserRules`, or their like in a page."""

    def __init__(self, rules: Any, board: SharedBoard | None) -> None:
        self._rules = rules
        self._board = board
        self._members = rules.members
        self._actions = {self._members.move(action): action for action in range(self._members.num_actions)}

    def draw(self, state: Any, player: int, legal: Collection[int] = ()) -> list[Shape]:
        """Empty for a game that is shown as a plain board or as text. `legal` are that player's actions."""
        if "drawing" in self._members.optional:
            return self._own(state, player)
        if self._board and self._board.layout.layers:
            return read_shapes(board_shapes(self._board.layout, self._board.stacks(state)), self._actions)
        if self._board or not self._table_look:
            return []
        view = self._rules.view(state, player)
        return read_shapes(self._table_look.shapes(view, player, partial(self._moves_of_cards, legal)), self._actions)

    def cells(self, action: int) -> list[tuple[int, int]]:
        return read_cells(self._rules.user, self._members, action, None)

    def _own(self, state: Any, player: int) -> list[Shape]:
        try:
            return read_shapes(self._rules.own_drawing(state, player), self._actions)
        except NotShapes as problem:
            raise self._rules.broken("drawing", [state, player], str(problem)) from None

    @cached_property
    def _table_look(self) -> TableLook | None:
        start = self._rules.initial()
        look = TableLook(self._rules.view(start, 0), self._members.num_players)
        may_render = "render" in self._members.optional and not self._rules.hidden  # it would show every secret
        return look if look.suits(self._rules.render(start) if may_render else None) else None

    def _moves_of_cards(self, legal: Collection[int], cards: Sequence[Any]) -> list[Any]:
        """A card's move is the card itself, or else the only move such as `("play", card)`."""
        if not all(map(is_hashable, cards)):
            return [None] * len(cards)
        # A move that is a number may be a bid, or a place in the hand. It is a card only if all such legal moves are.
        numbers = {move for move in map(self._members.move, legal) if isinstance(move, int)}
        numbers_are_cards = bool(numbers) and numbers <= set(cards)
        moves = []
        for card in cards:
            is_move = card in self._actions and (numbers_are_cards or not isinstance(card, int))
            moves.append(card if is_move else self._moves_with_verbs.get(card))
        return moves

    @cached_property
    def _moves_with_verbs(self) -> dict[Any, Any]:
        pairs = [move for move in self._actions if type(move) is tuple and len(move) == 2 and isinstance(move[0], str)]
        times = Counter(card for _, card in pairs)
        return {card: (verb, card) for verb, card in pairs if times[card] == 1 and not isinstance(card, int)}
