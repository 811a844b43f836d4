"""Warnings about rules that can be used, but are probably not what their author meant."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from envs.adapters.adapted import showing_board, slowness_of
from envs.adapters.checks import USE_CHANCES
from envs.adapters.constants import names_in
from envs.adapters.rules import RulesWarning, place_of
from envs.chance import branches, random_moves
from envs.game import ONGOING, Array, Game, kind_of, replay, survey_of

COMPILED_DIFFERS = (
    "when compiled and another when not. The usual causes are arithmetic that overflows a small dtype such as int8, "
    "and a constant that changes"
)

_ENOUGH_WINS = 10
"""In a large game, so many random games must be won by one player, and none by the other, to raise a doubt."""

_NEIGHBOURS, _ROOTS, _MOST_PAIRS, _MOVES_AHEAD = 2400, 3, 64, 30
_FOLLOWED = 4
"""In a large game, lines meet only if they keep to the same few moves, so only this many of a position's are tried."""

Line = Sequence[int]


def warn_of_doubts(game: Any, user: Any, lines: Sequence[Line]) -> None:
    """`lines` are some random games."""
    name = type(user).__name__
    for doubt in (_one_sided(game, name, lines), _own_dice(user, name), _hidden_from_the_network(game, name, lines)):
        if doubt:
            warnings.warn(doubt, RulesWarning, stacklevel=1)


def _one_sided(game: Game, name: str, lines: Sequence[Line]) -> str:
    """Other libraries want the result for the player to move. Read as player 0's, it lets only one side win."""
    results = survey_of(game).results
    if survey_of(game).positions is None:
        wins = [result for line in lines if (result := int(game.outcome(replay(game, line))[0])) in (1, -1)]
        results = frozenset(wins if len(wins) >= _ENOUGH_WINS else ())
    if len(results - {0}) != 1 or kind_of(game).players == 1 or kind_of(game).score_range:
        return ""
    return (
        f"player {int(-1 in results)} wins every game of {name} that is not drawn. Is {name}.outcome the result "
        "for the player to move? It should be 1 when player 0 has won, and -1 when player 1 has."
    )


def _own_dice(user: Any, name: str) -> str:
    """A generator that is seeded from the state gives the same answer twice, so no other check finds it."""
    code = getattr(user.step, "__code__", None)
    if code is None or {"random", "Random", "default_rng", "RandomState"}.isdisjoint(names_in(code)):
        return ""
    return (
        f"{name}.step uses random numbers. If they are seeded from the state, the search and minimax see every roll "
        f"before it happens, and their results are not those of a game of chance. {USE_CHANCES}"
    )


def _hidden_from_the_network(game: Any, name: str, lines: Sequence[Line]) -> str:
    """Look for two positions that show the network the same, and then play differently."""
    if game.grid is None:
        return ""
    rules, first, pairs = showing_board(game.uncounted, True), dict[bytes, tuple[int, Array, Line]](), []
    for states, ways in _neighbourhoods(rules, lines):
        for row, (view, key) in enumerate(zip(_views(rules, states), rules.keys(states).tolist(), strict=True)):
            known_key, known, known_way = first.setdefault(view, (key, states[row : row + 1], ways[row]))
            if known_key != key:
                pairs.append((known, states[row : row + 1], known_way, ways[row]))
    pairs = pairs[:: len(pairs) * slowness_of(game) // _MOST_PAIRS + 1]
    ones, others = (np.concatenate([rules.initial(0), *(pair[side] for pair in pairs)]) for side in (0, 1))
    if (differing := _first_to_differ(rules, ones, others)) < 0:
        return ""
    shown = "board_rows and observe hide" if game.rules.observes else "board_rows hides"
    return (
        f"{name}.{shown} something that the rules depend on: the positions {place_of(pairs[differing][2])} and "
        f"{place_of(pairs[differing][3])} (counted from 1) look the same, but play differently. The network cannot "
        "tell them apart. Show what is missing as a mark on the board, or as numbers from observe(state)."
    )


def _neighbourhoods(game: Game, lines: Sequence[Line]) -> Iterator[tuple[Array, list[Line]]]:
    """Batches of positions in which a player moves, with the moves that lead to each."""
    random = np.random.default_rng(0)
    for number in range(_ROOTS):
        line = lines[number % len(lines)]
        ways: list[Line] = [line[: len(line) * number // (_ROOTS + 1)]]
        states, left = replay(game, ways[0]), _NEIGHBOURS // _ROOTS // slowness_of(game)
        liking, met = random.random(2**15), set[int]()
        while len(states) and left > 0:
            rows, moves, _ = branches(game, states)
            order = np.lexsort((liking[moves], rows))
            chosen = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < _FOLLOWED][:left]
            states, left = game.step(states[rows[chosen]], moves[chosen]), left - len(chosen)
            ways = [[*ways[row], move] for row, move in zip(rows[chosen].tolist(), moves[chosen].tolist(), strict=True)]
            rows_by_key = {key: row for row, key in enumerate(game.keys(states).tolist()) if key not in met}
            new, met = list(rows_by_key.values()), met | rows_by_key.keys()
            states, ways = states[new], [ways[row] for row in new]
            deciding = np.flatnonzero(game.legal(states).any(axis=1))
            yield states[deciding], [ways[row] for row in deciding]


def _views(game: Game, states: Array) -> list[bytes]:
    pairs = zip(game.observe(states), game.to_play(states), strict=True)
    return [seen.tobytes() + player.tobytes() for seen, player in pairs]


def _first_to_differ(game: Game, ones: Array, others: Array) -> int:
    """Make the same random moves in each pair. Gives a pair whose rules then answer differently, or -1."""
    random, pairs = np.random.default_rng(0), np.arange(len(ones))
    for _ in range(_MOVES_AHEAD):
        differ = (game.outcome(ones) != game.outcome(others)) | (game.legal(ones) != game.legal(others)).any(axis=1)
        ways = [branches(game, states) for states in (ones, others)]
        differ |= np.not_equal(*(np.bincount(rows, moves + 1, len(pairs)) for rows, moves, _ in ways))
        if differ.any():
            return int(pairs[differ][0])
        going = (game.outcome(ones) == ONGOING) & (game.keys(ones) != game.keys(others))
        if not going.any():
            break
        moves = random_moves(game, ones[going], random)
        pairs, ones, others = pairs[going], game.step(ones[going], moves), game.step(others[going], moves)
    return -1
