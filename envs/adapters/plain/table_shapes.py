"""The look of a view, or of a state with named parts, for a class that has no `drawing`: counters, words and cards.

It is made from that one value, so it can show a seat nothing more.
"""

import math
import numbers
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from envs.adapters.plain.card_shapes import CARD_HEIGHT, CARD_WIDTH, are_cards, card_shape, cards_in
from envs.adapters.plain.view_text import fields_of, text_of
from envs.shapes import LETTER_WIDTH
from envs.sides import SIDES

MOST_PARTS = 16
_LONGEST_AT_START = 300
"""Letters. A longer value has a board or a deck in it, and is easier to read as plain text."""

_WIDTH = 12.0
_GAP = 0.2
_LABEL_WIDTH = 3.0
_COUNTER_HEIGHT = 1.8
_LINE_HEIGHT = 0.8
_TEXT = 0.55
_LETTERS_IN_A_LINE = 36
_MOST_LINES = 8
_MOST_CARDS = 60
_COUNTERS_IN_A_ROW = 4
_CARDS_IN_A_ROW = 7

_NAMES_OF_A_SEAT = ("player", "seat", "to play", "mover", "leader", "dealer", "winner")
_NAMES_OF_OWN_CARDS = ("hand", "hands", "my hand", "own hand", "cards", "my cards", "own cards", "card")
_NAMES_OF_DICE = ("dice", "roll")

MovesOfCards = Callable[[Sequence[Any]], Sequence[Any]]
"""From a hand to the move that plays each card, or None."""


class TableLook:
    """`start` is the value before any move. A part with an entry for each player there is taken for theirs."""

    def __init__(self, start: Any, players: int) -> None:
        self._players = players
        self._parts = fields_of(start)
        self._shared_out = {label for label, value in self._parts if self._has_entry_for_each(label, value)}
        self._counted = {label for label, value in self._parts if self._is_counter(label, value)}

    def suits(self, own_text: str | None) -> bool:
        """`own_text` is the class's `render` of the start, if that may be shown instead."""
        text = "".join(text_of(part) for _, part in self._parts)
        if len(self._parts) > MOST_PARTS or len(text) > _LONGEST_AT_START or "\n" in text:
            return False
        if not all(label[:1].isalpha() for label, _ in self._parts):  # such as a dict of cells
            return False
        cards = [part for part in self._parts if self._are_hands(*part) or are_cards(*part)]
        drawn = [part for part in self._parts if self._is_counter(*part) or self._are_hands(*part) or are_cards(*part)]
        if own_text is None:
            return bool(drawn)
        is_picture = own_text.strip().count("\n") >= 2  # the numbers may then be a board's bits
        return len(drawn) == len(self._parts) > 0 and (bool(cards) or not is_picture)

    def shapes(self, value: Any, player: int, moves_of: MovesOfCards) -> list[dict[str, Any]]:
        """Words come last, since their number of lines varies."""
        sheet = _Sheet()
        counters = []
        hands = []
        words = []
        for label, part in fields_of(value)[: 2 * MOST_PARTS] or [("view", value)]:
            own_moves = moves_of if label.lower() in _NAMES_OF_OWN_CARDS else None
            if self._are_hands(label, part):
                for seat, hand in enumerate(part):
                    hands.append((f"{SIDES[seat]} hand", cards_in(hand), own_moves if seat == player else None))
            elif are_cards(label, part) and (own_moves or label not in self._counted):
                hands.append((label, cards_in(part), own_moves))
            elif self._is_for_each(label, part) and self._is_counter(label, part):
                sheet.counters_of_players(label, part)
            elif self._is_counter(label, part) or are_cards(label, part):
                counters.append((label, self._counter_text(label, part)))
            else:
                words.append((label, text_of(part)))

        sheet.counters(counters)
        for hand in sorted(hands, key=lambda hand: hand[2] is None):  # the seat's own first
            sheet.cards(*hand)
        for label, text in words:
            sheet.words(label, text)
        return sheet.shapes

    def _has_entry_for_each(self, label: str, value: Any) -> bool:
        is_list = type(value) in (tuple, list) and label not in _NAMES_OF_DICE
        return is_list and len(value) == self._players > 1

    def _is_for_each(self, label: str, value: Any) -> bool:
        return label in self._shared_out and self._has_entry_for_each(label, value)

    def _is_counter(self, label: str, value: Any) -> bool:
        entries = value if self._is_for_each(label, value) else [value]
        return all(entry is None or isinstance(entry, numbers.Real) for entry in entries)

    def _are_hands(self, label: str, value: Any) -> bool:
        return label.lower() == "hands" and self._is_for_each(label, value)

    def _counter_text(self, label: str, value: Any) -> str:
        is_seat = label in _NAMES_OF_A_SEAT and type(value) is int and value in range(self._players)
        return SIDES[value] if is_seat else _number_text(value)


class _Sheet:
    """Each call adds some rows, below those before. A row's label is to the left of x = 0."""

    def __init__(self) -> None:
        self.shapes: list[dict[str, Any]] = [{"line": [(-_LABEL_WIDTH, 0), (_WIDTH, 0)], "stroke": None}]  # its width
        self._top = 0.0

    def counters_of_players(self, label: str, values: Sequence[Any]) -> None:
        width = _WIDTH / len(values)
        self._label(label, _COUNTER_HEIGHT)
        for seat, value in enumerate(values):
            self._counter(seat * width, width, SIDES[seat], _number_text(value), fill=seat, ink="white")
        self._top += _COUNTER_HEIGHT + _GAP

    def counters(self, counters: Sequence[tuple[str, str]]) -> None:
        for first in range(0, len(counters), _COUNTERS_IN_A_ROW):
            row = counters[first : first + _COUNTERS_IN_A_ROW]
            width = (_LABEL_WIDTH + _WIDTH) / len(row)
            for place, (label, text) in enumerate(row):
                self._counter(place * width - _LABEL_WIDTH, width, label, text, fill="#e9e5d9", ink="black")
            self._top += _COUNTER_HEIGHT + _GAP

    def words(self, label: str, text: str) -> None:
        self._label(label, _LINE_HEIGHT)
        for line in textwrap.wrap(text, _LETTERS_IN_A_LINE, max_lines=_MOST_LINES, placeholder=" …"):
            self.shapes.append({"text": line, "at": (0, self._top + _LINE_HEIGHT / 2), "size": _TEXT, "align": "left"})
            self._top += _LINE_HEIGHT

    def cards(self, label: str, cards: Sequence[Any], moves_of: MovesOfCards | None) -> None:
        if len(cards) > _MOST_CARDS:
            self.words(label, text_of(cards))
            return
        moves = moves_of(cards) if moves_of else [None] * len(cards)
        self._label(label, CARD_HEIGHT)
        for place, card in enumerate(cards):
            row, column = divmod(place, _CARDS_IN_A_ROW)
            y = self._top + row * (CARD_HEIGHT + _GAP)
            self.shapes.append(card_shape(card, column * (CARD_WIDTH + _GAP), y, moves[place]))
        rows = max(math.ceil(len(cards) / _CARDS_IN_A_ROW), 1)
        self._top += rows * (CARD_HEIGHT + _GAP)

    def _counter(self, left: float, width: float, label: str, text: str, fill: Any, ink: str) -> None:
        inner = width - _GAP
        self.shapes += [
            {"rect": (left, self._top, inner, _COUNTER_HEIGHT), "round": 0.2, "fill": fill, "stroke": None},
            {"rect": (left, self._top, inner, 0.9), "stroke": None, "text": _short(label), "ink": ink},
            {"rect": (left, self._top + 0.5, inner, 1.5), "stroke": None, "text": _short(text), "ink": ink},
        ]

    def _label(self, label: str, height: float) -> None:
        text = _short(label)
        size = min(_TEXT, (_LABEL_WIDTH - _GAP) / (LETTER_WIDTH * max(len(text), 1)))
        at = (-_LABEL_WIDTH, self._top + height / 2)
        self.shapes.append({"text": text, "at": at, "size": size, "align": "left", "ink": "dimgray"})


def _number_text(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else text_of(value)


def _short(text: str) -> str:
    return " ".join(text.split())[:_LETTERS_IN_A_LINE]
