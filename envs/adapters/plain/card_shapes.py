"""Telling cards among the parts of a view, and drawing them."""

import re
from typing import Any

from envs.adapters.plain.view_text import in_order, text_of
from envs.shapes import LETTER_WIDTH

CARD_WIDTH = 1.5
CARD_HEIGHT = 2.1

_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_PLAYING_CARD = re.compile("(10|[2-9TJQKA])([CDHScdhs♣♦♥♠])")
_LONGEST_FACE = 24


def are_cards(label: str, value: Any) -> bool:
    """By the part's name, or because each is written as a playing card is. A number of `cards` is a count."""
    words = label.lower().split()
    is_collection = isinstance(value, set | frozenset | tuple | list)
    if is_collection and any(_is_plain_collection(item) and len(item) != 2 for item in value):
        return False
    if words[-1:] == ["card"]:
        return not isinstance(value, bool)
    if words[-1:] in (["hand"], ["cards"]) and is_collection:
        return True
    cards = cards_in(value)
    return bool(cards) and all(_PLAYING_CARD.fullmatch(text_of(card)) for card in cards)


def cards_in(value: Any) -> list[Any]:
    """A set's are sorted, since its own order could tell of something hidden."""
    if isinstance(value, set | frozenset):
        return in_order(value)
    if _is_plain_collection(value):
        return list(value)
    return [] if value is None else [value]


def card_shape(card: Any, x: float, y: float, move: Any) -> dict[str, Any]:
    face = _face(card)
    ink = "firebrick" if face.endswith(("♦", "♥")) else "black"
    size = min(0.65, 0.85 * CARD_WIDTH / (LETTER_WIDTH * max(len(face), 1)))
    outline = (x, y, CARD_WIDTH, CARD_HEIGHT)
    return {"rect": outline, "round": 0.15, "fill": "white", "text": face, "ink": ink, "size": size, "move": move}


def _face(card: Any) -> str:
    text = " ".join(map(text_of, card)) if isinstance(card, tuple) and _has_usual_text(card) else text_of(card)
    if match := _PLAYING_CARD.fullmatch(text):
        rank, suit = match.groups()
        return rank.replace("T", "10") + _SUITS.get(suit.upper(), suit)
    return " ".join(text.split())[:_LONGEST_FACE]


def _has_usual_text(card: Any) -> bool:
    return type(card).__str__ is object.__str__


def _is_plain_collection(value: Any) -> bool:
    """A NamedTuple is one card, such as `Card(rank, suit)`."""
    return type(value) in (set, frozenset, tuple, list)
