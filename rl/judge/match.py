"""A match between two players, or one player's games of a solitaire."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from envs.game import ONGOING, Array, Game, Kind, kind_of
from rl.judge.dice import Dice
from rl.judge.players import Entrant, Follower, Resigned


@dataclass(frozen=True)
class Match:
    sides: Array
    """`[N]`: 0 where the player under test is the game's player 0."""
    results: Array
    """`[N]`, for the player under test: 1, 0 or -1, or in a game with scores anything from -1 to 1."""
    moves: Array
    """`[N, longest]`, chance's among them, padded with -1."""
    kind: Kind = Kind()
    resigned: tuple[int, ...] = ()
    """The games that the opponent gave up, which count as won."""

    @property
    def scores(self) -> Array:
        """`results` in the game's own units."""
        return self.kind.in_units(self.results, self.sides)

    @property
    def verdicts(self) -> Array:
        """`[N]`: 1 for a win, 0 for a draw and -1 for a loss.

        A score wins if it is above 0 or, where all scores have one sign, above the middle of their range.
        """
        low, high = self.kind.score_range or (-1, 1)
        return np.sign(np.round(self.scores if low < 0 < high else self.results, 9)).astype(np.int8)

    @property
    def points(self) -> float:
        """One for a win and a half for a draw."""
        return float((self.verdicts + 1).sum() / 2)

    def summary(self) -> dict[str, Any]:
        verdicts = self.verdicts
        return {
            **_tally(verdicts),
            "first": _tally(verdicts[self.sides == 0]),
            "second": _tally(verdicts[self.sides == 1]),
            "distinct_games": len(
                {(side, moves.tobytes()) for side, moves in zip(self.sides, self.moves, strict=True)}
            ),
        } | ({"resignations": len(self.resigned)} if self.resigned else {})


def play_match(
    game: Game,
    player: Entrant,
    opponent: Entrant | None,
    games: int,
    random: np.random.Generator,
    on_progress: Callable[[float], None] = lambda share: None,
    openings: Array | None = None,
    paired: bool = True,
) -> Match:
    """`player` is player 0 in the even-numbered games. Each pair of games has the next of `openings`, and its own dice.

    Without `paired`, and in a solitaire, `player` is always player 0 and each game has its own dice. The games are
    played together as one batch, or one after another if there is a `Follower`.
    """
    kind = kind_of(game)
    pairs, sides = np.divmod(np.arange(games), kind.players if paired else 1)
    dice, results = Dice(game, pairs, random), np.zeros(games, np.float64 if kind.score_range else np.int8)
    record, longest, resigned = np.full((games, 16), -1, np.int16), 1, []

    def play(rows: Array) -> Iterator[tuple[int, int]]:
        """Play the games with these numbers. After each move, yield how many are over and how many moves were made."""
        nonlocal record
        states, count, ply = game.initial(len(rows)), len(rows), 0
        while len(rows):
            actions = dice.events(states, rows)
            if openings is not None and ply < openings.shape[1]:
                actions[:] = openings[pairs[rows] % len(openings), ply]
            free, own_turn = actions < 0, game.to_play(states) == sides[rows]
            for mover, turn in ((player, free & own_turn), (opponent, free & ~own_turn)):
                if mover is not None and turn.any():
                    actions[turn] = _ask(mover, states[turn], record[rows[0], :ply], random)
            if ply == record.shape[1]:
                record = np.hstack([record, np.full_like(record, -1)])
            record[rows, ply], ply = actions, ply + 1
            states = game.step(states, actions)
            outcomes = game.outcome(states)
            results[rows] = outcomes * (1 - 2 * sides[rows])
            states, rows = states[outcomes == ONGOING], rows[outcomes == ONGOING]
            yield count - len(rows), ply

    at_once = 1 if isinstance(player, Follower) or isinstance(opponent, Follower) else games
    for start in range(0, games, at_once):
        try:
            for over, ply in play(np.arange(start, start + at_once)):
                longest = max(longest, ply)
                on_progress((start + max(over, at_once * ply / game.max_moves)) / games)
        except Resigned:
            results[start] = 1
            resigned.append(start)
    return Match(sides, results, record[:, :longest].copy(), kind, tuple(resigned))


def _ask(mover: Entrant, states: Array, first_game: Array, random: np.random.Generator) -> Array | int:
    if isinstance(mover, Follower):
        return mover.reply(states, first_game.tolist(), random)
    return mover(states, random)


def _tally(results: Array) -> dict[str, int]:
    return {name: int((results == result).sum()) for name, result in (("wins", 1), ("draws", 0), ("losses", -1))}
