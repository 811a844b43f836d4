"""Refusing a class that seems to hide something from its players.

The search and the solvers read the whole state. In a game with a hidden card they would answer for another game, in
which it lies face up. The sign of one is two positions that show the network the same, and then play differently.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from random import Random
from typing import Any, NamedTuple

import numpy as np

from envs.adapters.adapted import AdaptedGame
from envs.adapters.checks.lookalikes import Lookalikes, Pair, Position, every_lookalike, some_lookalikes
from envs.adapters.plain.class_rules import UserRules
from envs.adapters.plain.members import brief
from envs.adapters.plain.read_chances import TOLERANCE
from envs.adapters.rules import place_of
from envs.arrays import ONGOING
from envs.errors import UserError
from envs.progress import part
from envs.walk import walk

_MOST_STEPS = 4000
"""How many moves are made, over all the pairs of a large game."""
_MOST_ROLLED = 2000
"""How many positions are looked at to tell what a run of chance events leads to."""


class Evidence(NamedTuple):
    lookalikes: Pair
    later: Pair
    """Where the same moves lead from those."""
    method: str
    """The one that then gives two answers."""


def refuse_hidden_information(game: Any, with_board: bool = True) -> None:
    """Raise a `UserError` if a user's class hides something that matters, and has no `perfect_information = True`.

    `with_board` says whether the network sees the board of a class that also has `observe`.
    """
    rules = getattr(game, "rules", None)
    if not isinstance(rules, UserRules) or rules.members.perfect_information or rules.hidden or rules.encoded:
        return
    evidence = find_evidence(game, with_board)
    if evidence is not None:
        raise UserError(_refusal(evidence))


def find_evidence(game: Any, with_board: bool) -> Evidence | None:
    """For an `AdaptedGame` whose rules can be asked as those of a class are."""
    with part(status="looking for hidden information"):
        return _find_evidence(game, Position(game.rules, with_board))


def _find_evidence(game: AdaptedGame, start: Position) -> Evidence | None:
    if game.survey.positions is None:
        return _try_some_lines(some_lookalikes(start, game.slowness), _MOST_STEPS // game.slowness)
    uncounted = game.uncounted.showing_board(start.with_board)
    graph = walk(uncounted, lambda positions, moves: False)
    assert graph is not None
    return _try_every_line(every_lookalike(uncounted, graph, start))


def _try_every_line(lookalikes: Lookalikes) -> Evidence | None:
    """Hopcroft and Karp's test that two automata are equivalent. It joins two states at most once for each state."""
    joined_to: dict[bytes, bytes] = {}

    def leader(position: Position) -> bytes:
        identity = position.identity
        while identity in joined_to:
            parent = joined_to[identity]
            joined_to[identity] = joined_to.get(parent, parent)  # halves the way for the next time
            identity = parent
        return identity

    for first_pair in lookalikes.pairs:
        waiting = deque([first_pair])
        while waiting:
            pair = waiting.popleft()
            one, other = pair
            if leader(one) == leader(other) or _ends_by_count(pair, lookalikes):
                continue
            if method := _difference(one, other):
                return Evidence(first_pair, pair, method)
            if not _out_of_moves(pair):
                joined_to[leader(one)] = leader(other)
                waiting += _next_pairs(one, other)
    return None


def _try_some_lines(lookalikes: Lookalikes, steps: int) -> Evidence | None:
    """Play pairs to the end, with the same random moves in both, until the steps run out."""
    if not lookalikes.pairs:
        return None
    for pair in lookalikes.pairs:
        if method := _difference(*pair):
            return Evidence(pair, pair, method)
    random = Random(0)
    earliest = lookalikes.pairs[:1]  # it makes the shortest message
    for first_pair in earliest + random.choices(lookalikes.pairs, k=steps):
        one, other = first_pair
        while steps > 0 and one.identity != other.identity and not _ends_by_count((one, other), lookalikes):
            if method := _difference(one, other):
                return Evidence(first_pair, (one, other), method)
            if not one.moves or _out_of_moves((one, other)):
                break
            steps -= 1 + len(one.odds) // 4  # every event is looked at
            following = _next_pairs(one, other)
            if not following:
                break
            one, other = random.choice(following)
    return None


def _ends_by_count(pair: Pair, lookalikes: Lookalikes) -> bool:
    """Whether a count of moves that the class keeps may be what ends one of them. Everyone can count."""
    one, other = pair
    ended = one.outcome != ONGOING or other.outcome != ONGOING
    return ended and one.depth != other.depth and lookalikes.states_count_moves


def _out_of_moves(pair: Pair) -> bool:
    return any(not position.rules.unlimited and position.depth >= position.rules.max_moves for position in pair)


def _difference(one: Position, other: Position) -> str:
    """The method that answers differently for the two, if any does."""
    if one.outcome != other.outcome and not np.allclose(one.outcome, other.outcome, rtol=0, atol=TOLERANCE):
        return "outcome"
    if bool(one.odds) != bool(other.odds):
        return "chances"
    if one.player != other.player:
        return "to_play"
    if one.legal != other.legal:
        return "legal"
    if not _same_shares(one.odds, other.odds) and _matched_events(one, other) is None:
        return "chances"
    return ""


def _next_pairs(one: Position, other: Position) -> list[Pair]:
    matched = _matched_events(one, other) if one.odds else None
    return [(one.after(move), other.after(move)) for move in one.moves] if matched is None else matched


def _matched_events(one: Position, other: Position) -> list[Pair] | None:
    """Pair the events by what they are seen to do, or give None if that differs.

    An event's number is seen by nobody. It may be a place in a deck, whose order is of no account.
    """
    sides = []
    for position in (one, other):
        children = [(position.after(event), share) for event, share in position.odds]
        looks = [_look(child, _MOST_ROLLED // len(children)) for child, _ in children]
        sides.append([(look, child, share) for look, (child, share) in zip(looks, children, strict=True)])
    ones, others = sides
    if not _same_shares([(look, share) for look, _, share in ones], [(look, share) for look, _, share in others]):
        return None
    by_look = {look: child for look, child, _ in others}
    by_event = {(look, child.move): child for look, child, _ in others}
    return [(child, by_event.get((look, child.move), by_look[look])) for look, child, _ in ones]


def _look(position: Position, most: int) -> Any:
    """What the players will see next: a result, a view, or the chance of each. `most` limits the positions tried."""
    if position.legal:
        return position.view
    if not position.odds:
        return tuple(np.round(position.outcome, 6).flat)
    most = (most - 1) // max(len(position.odds), 2)
    if most <= 0:
        return None
    shares = _totals((_look(position.after(event), most), share) for event, share in position.odds)
    return frozenset((look, round(share, 6)) for look, share in shares.items())


def _totals(shares: Iterable[tuple[Any, float]]) -> dict[Any, float]:
    totals = defaultdict[Any, float](float)
    for what, share in shares:
        totals[what] += share
    return totals


def _same_shares(ones: Iterable[tuple[Any, float]], others: Iterable[tuple[Any, float]]) -> bool:
    first = _totals(ones)
    second = _totals(others)
    return first.keys() == second.keys() and all(abs(first[what] - second[what]) <= TOLERANCE for what in first)


def _refusal(evidence: Evidence) -> str:
    one, other = evidence.lookalikes
    rules = one.rules
    shown = ["board_rows"] if rules.layout and (one.with_board or not rules.observes) else []
    if rules.observes:
        shown.append("observe")
    difference = f"{rules.name}.{evidence.method} gives different answers"
    if evidence.later == evidence.lookalikes:
        difference += " for them"
    else:
        difference += " " + " and ".join(place_of(position.line(), rules) for position in evidence.later)
    return (
        f"{rules.name} hides something that matters from the network. These two positions look the same in "
        f"{' and '.join(shown)}, but play differently:\n"
        f"  {place_of(one.line(), rules)}: {brief(one.state)}\n"
        f"  {place_of(other.line(), rules)}: {brief(other.state)}\n"
        f"{difference}.\n"
        "If the players must not see it either, the game has hidden information. Say what each one knows:\n\n"
        "    def view(self, state, player):\n\n"
        "If every player may see the whole state, show what is missing in observe(state), or add this line to the "
        "class:\n\n    perfect_information = True"
    )
