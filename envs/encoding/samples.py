"""Finding a game's encoding, from seeded random games."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any, Protocol

from envs.encoding.encoder import Encoder, freeze
from envs.encoding.layout import Seen, lay_out
from envs.encoding.seats import Clue
from envs.progress import report

_GAMES = 200
_MOVES = 4000
"""No game is begun after so many moves and events."""
_LONGEST = 1000


class Playable(Protocol):
    """What finding an encoding needs of the rules."""

    name: str
    """`state` or `view`."""
    players: int

    def play(self, random: Random, most_moves: int) -> Iterator[tuple[Any, int | None]]:
        """Each state of a random game with its mover, who is None where chance moves and at the end."""

    def view(self, state: Any, seat: int) -> Any: ...

    def winner(self, state: Any) -> int | None:
        """The one player with the best result, if the game is over and there is one."""


def find_encoding(rules: Playable, slowness: int = 1) -> Encoder:
    """Slow rules play less."""
    random = Random(0)
    seen = Seen([], [])
    most_moves = _MOVES // slowness
    moves = 0
    for _ in range(_GAMES):
        moves += _watch_a_game(rules, random, min(_LONGEST, most_moves), seen)
        report()
        if moves >= most_moves:
            break
    layout = lay_out(Seen(list(dict.fromkeys(seen.values)), seen.clues), rules.players)
    return Encoder(json.dumps({"name": rules.name, "players": rules.players, "layout": layout}, separators=(",", ":")))


def _watch_a_game(rules: Playable, random: Random, most_moves: int, seen: Seen) -> int:
    """Add to `seen`, and give the game's length."""

    def look(state: Any, seat: int) -> Any:
        return freeze(rules.view(state, seat), rules.name)

    game = list(rules.play(random, most_moves))
    decisions = [(state, mover, look(state, mover)) for state, mover in game if mover is not None]
    seen.values.extend(view for _, _, view in decisions)
    if rules.name == "state":  # the search may ask for a value before the dice are rolled
        seen.values.extend(look(state, 0) for state, mover in game[:-1] if mover is None)
    if rules.players == 1:
        return len(game)
    for (before, mover, view), (after, following, next_view) in zip(decisions, decisions[1:], strict=False):
        is_the_same_for_both = rules.name == "state" or mover == following
        seen.clues.append(Clue("moved", mover, view, next_view if is_the_same_for_both else look(after, mover)))
        earlier = view if is_the_same_for_both else look(before, following)
        seen.clues.append(Clue("moves next", following, earlier, next_view))
    end, _ = game[-1]
    if (winner := rules.winner(end)) is not None:
        seen.clues.append(Clue("won", winner, None, look(end, winner)))
    return len(game)
