"""Which parts of a state are about the players, tested on what the rules did in random games.

The guess "this part has an entry for each player" predicts that the entry which a move changes goes with the seat of
whoever moved. So that entry is easier to foretell when counted from the seat than when counted from the start. The
same goes for a value that names a player, and for the entry that is highest when a player has won.

A wrong guess loses nothing: the seat is encoded too, so the turning could be undone.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from envs.encoding.values import Group

_LEAST_GAIN = 0.1
_LEAST_EVIDENCE = 8
"""In nats: for each clue, and for all of them together."""

_LEAST_EXPLAINED = 0.5
"""Of all that the seat tells about a change. A board's halves may suit the players, and yet not be interchangeable."""

_OTHER_VALUES = 3
"""A part that names a player has few values besides, such as one for nobody."""


class Clue(NamedTuple):
    """A part of a state as `seat` sees it, from one decision to the next or at the end of a game."""

    role: Literal["moved", "moves next", "won"]
    seat: int
    before: Any
    after: Any


class _Event(NamedTuple):
    """`what` happened to the part of `player`, as `seat` moved or won."""

    seat: int
    player: int
    what: Hashable = None


def evidence_of_blocks(clues: Sequence[Sequence[Clue]], block: int, players: int) -> float:
    """How strongly some entries, with these `clues` each, are a `block` for each player. 0 if they are not shown to."""
    found: dict[str, list[_Event]] = defaultdict(list)
    for place, own in enumerate(clues):
        for clue in own:
            if clue.role != "won":
                found[clue.role].append(_Event(clue.seat, place // block, (place % block, _went_up(clue))))
    endings = [[clue for clue in own if clue.role == "won"] for own in clues]
    if len(set(map(len, endings))) == 1:
        for ending in zip(*endings, strict=True):
            amounts = [_amount(clue.after) for clue in ending]
            totals = [sum(amounts[player * block : (player + 1) * block]) for player in range(players)]
            for role, best in (("most", max(totals)), ("least", min(totals))):
                if totals.count(best) == 1:
                    found[role].append(_Event(ending[0].seat, totals.index(best)))
    return max((_evidence(events, players) for events in found.values()), default=0)


def names_of_players(values: Iterable[Hashable], clues: Sequence[Clue], players: int) -> list[Any]:
    """Which of a part's `values` stands for each player, in order of play. Empty if it is not shown to name them."""
    if not 1 < players <= len(set(values)) <= players + _OTHER_VALUES:
        return []
    best: list[Any] = []
    strongest = 0.0
    for role in ("moves next", "moved", "won"):
        written = [(clue.seat, clue.after) for clue in clues if clue.role == role]
        names = list(_most_telling(written, players))
        if len(set(names)) < players:
            continue
        events = [_Event(seat, names.index(value)) for seat, value in written if value in names]
        if (evidence := _evidence(events, players)) > strongest:
            best = names
            strongest = evidence
    return best


def is_signed(values: Iterable[Any], clues: Sequence[Clue], players: int) -> bool:
    """Whether a number goes up for one of two players and down for the other, as a lead does."""
    numbers = [value for value in values if type(value) in (int, float)]
    if players != 2 or not min(numbers, default=0) < 0 < max(numbers, default=0):
        return False
    if max(max(numbers), -min(numbers)) > 2 * min(max(numbers), -min(numbers)):
        return False
    found: dict[str, list[_Event]] = defaultdict(list)
    for role, seat, before, after in clues:
        change = after - (before if type(before) in (int, float) else 0) if type(after) in (int, float) else 0
        if change:
            found[role].append(_Event(seat, int(change < 0)))
    return any(_evidence(events, players) for events in found.values())


def _most_telling(written: Sequence[tuple[int, Any]], players: int) -> Iterator[Any]:
    """For each seat, the value that it has most often beyond its share."""
    overall = Counter(value for _, value in written)
    for player in range(players):
        own = Counter(value for seat, value in written if seat == player)
        share = own.total() / max(1, len(written))
        excess = {value: count - share * overall[value] for value, count in own.items()}
        if excess:
            yield max(excess, key=excess.__getitem__)


def _evidence(events: Sequence[_Event], players: int) -> float:
    """How much better the events are foretold when the player is counted from the seat."""
    from_the_start = _entropy((player, what) for _, player, what in events)
    from_the_seat = _entropy(((player - seat) % players, what) for seat, player, what in events)
    for_each_seat = _entropy(events) - _entropy(event.seat for event in events)
    gain = from_the_start - from_the_seat
    evidence = gain * len(events)
    explains_the_seat = gain >= _LEAST_EXPLAINED * (from_the_start - for_each_seat)
    return evidence if gain >= _LEAST_GAIN and evidence >= _LEAST_EVIDENCE and explains_the_seat else 0


def _entropy(values: Iterable[Hashable]) -> float:
    counts = Counter(values)
    total = counts.total()
    return -sum(count / total * math.log(count / total) for count in counts.values())


def _went_up(clue: Clue) -> bool:
    return all(type(value) in (int, float) for value in (clue.before, clue.after)) and clue.after > clue.before


def _amount(value: Any) -> float:
    """The sum of the numbers in a part, in which anything else counts as 1."""
    if type(value) is Group:
        parts = value.contents if value.kind in ("sequence", "set") else [part for _, part in value.contents]
        return sum(map(_amount, parts))
    return value if type(value) in (int, float) else 1
