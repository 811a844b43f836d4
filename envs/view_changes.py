"""What is new in a player's view. With something hidden, that is all that may be said of another's move."""

from collections.abc import Sequence

Parts = Sequence[tuple[str, str]]
"""A label and a text for each part of a view, as `Game.view_parts` gives them."""


def changes(before: Parts, after: Parts) -> list[str]:
    """Such as `card: K`. Of a list that has only grown, it gives the new end, as in `bets: …, pass`."""
    old_texts = dict(before)
    new_texts = dict(after)
    told = []
    for label, text in after:
        if (label, text) not in before:
            news = _news(old_texts.get(label, ""), text)
            told.append(f"{label}: {news}" if label else news)
    return told + [f"{label}: -" for label in old_texts if label not in new_texts]


def _news(old: str, new: str) -> str:
    if old and new.startswith(f"{old}, "):
        return f"…{new.removeprefix(old)}"
    return new
