"""Seeded random games of `Rules`, on which the checks are made before anything relies on those rules."""

from random import Random
from typing import NamedTuple

from envs.adapters.rules import BrokenRule, Rules, random_move

MOVES_PLAYED = 1500
MOST_GAMES = 200
_MOVES_TO_AN_END = 2000


class Played(NamedTuple):
    """A random game."""

    moves: list[int]
    identities: list[bytes]
    """Of the state after each."""


def random_games(rules: Rules, slowness: int = 1, seed: int = 0) -> list[Played]:
    """Some whole games. With slow rules there are fewer, and a long one is cut short."""
    random = Random(seed)
    enough = MOVES_PLAYED // slowness
    longest = rules.max_moves if slowness == 1 else min(rules.max_moves, max(enough, 2))
    games = [_random_game(rules, longest, random) for _ in range(2)]
    while len(games) < MOST_GAMES and sum(len(game.moves) for game in games) < enough:
        games.append(_random_game(rules, longest, random))
    return games


def play_to_an_end(rules: Rules) -> None:
    """Play one game, and do not cut it short for slow rules: only its end shows which form an outcome has."""
    random = Random(0)
    moves: list[int] = []
    state = rules.initial()
    try:
        while (move := random_move(rules, state, random)) is not None:
            if len(moves) >= (_MOVES_TO_AN_END if rules.unlimited else min(rules.max_moves, _MOVES_TO_AN_END)):
                return
            state = rules.step(state, move)
            moves.append(move)
    except BrokenRule as error:
        raise error.after(moves) from error.__cause__


def _random_game(rules: Rules, longest: int, random: Random) -> Played:
    played = Played([], [])
    state = rules.initial()
    for _ in range(longest):
        move = random_move(rules, state, random)
        if move is None:
            break
        played.moves.append(move)
        state = rules.step(state, move)
        played.identities.append(rules.identity(state))
    return played
