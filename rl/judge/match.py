"""A match: games between some players, one for each seat."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from time import perf_counter

import numpy as np

from envs.arrays import Array
from envs.facts import Scale
from envs.game import Game
from envs.progress import part
from rl.players.player import Player, Resigned


@dataclass
class Match:
    """Players are numbered as they were given to `play_match`. The one under test is number 0."""

    scale: Scale
    seats: Array
    """`[N, players]`: which of the game's players each one was."""
    results: Array
    """`[N, players]`: 1, 0 or -1, or in a game with scores anything from -1 to 1."""
    moves: Array
    """`[N, longest]`, chance's among them, padded with -1."""
    seconds_a_move: list[float] = field(default_factory=list)
    """The mean time that each player took."""
    resigned: list[int] = field(default_factory=list)
    """The games that a player gave up."""
    out_of_moves: list[int] = field(default_factory=list)
    """The games that ended at the class's `max_moves`."""
    unfinished: list[int] = field(default_factory=list)
    """The games that were cut off at the safety limit. In `results` they are worth what endless play is."""

    @property
    def finished(self) -> Array:
        """`[N]` bool."""
        return ~np.isin(np.arange(len(self.results)), self.unfinished)

    def scores(self, player: int = 0) -> Array:
        """`[N]`: its results in the game's own units."""
        return self.scale.in_units(self.results[:, player], self.seats[:, player])

    def verdicts(self, player: int = 0) -> Array:
        """`[N]`: 1, 0 or -1. A score wins if it is above 0 or, where all have one sign, above their range's middle.

        Where each player has a score of their own, the highest wins, unless all are equal.
        """
        if self.scale.several and self.scale.score_range and self.results.shape[1] > 1:
            is_highest = self.results[:, player] == self.results.max(axis=1)
            return np.select([np.ptp(self.results, axis=1) == 0, is_highest], [0, 1], -1)
        low, high = self.scale.score_range or (-1, 1)
        leads = self.scores(player) if low < 0 < high else self.results[:, player]
        return np.sign(np.round(leads, 9)).astype(np.int8)

    def points(self, player: int = 0) -> float:
        """One for a win and a half for a draw."""
        return float((self.verdicts(player) + 1).sum() / 2)


def against(game: Game, player: Player, opponent: Player) -> list[Player]:
    """The players of a match in which `opponent` takes every other seat. A solitaire has none."""
    return [player] + [opponent] * (game.num_players - 1)


def play_match(
    game: Game,
    players: Sequence[Player],
    games: int,
    random: np.random.Generator,
    openings: Array | None = None,
    rotate: bool = True,
) -> Match:
    """In a *round* of games each player has each seat once. Each round has the next of `openings`, and its own dice.

    Without `rotate` the players keep their seats, and a round is one game. All games are played together as one batch,
    unless a player follows one game at a time.
    """
    referee = _Referee(game, players, games, random, openings, len(players) if rotate else 1)
    at_once = 1 if any(player.follows_games for player in players) else games
    for start in range(0, games, at_once):
        with part(start / games, (start + at_once) / games):
            referee.play(np.arange(start, start + at_once))
    return referee.finished_match()


class _Referee:
    """Asks for the moves of a match, and keeps its record. `rows` are the numbers of the games in `states`."""

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        games: int,
        random: np.random.Generator,
        openings: Array | None,
        round_length: int,
    ) -> None:
        self.game = game
        self.players = players
        self.random = random
        self.openings = np.empty((1, 0), np.int16) if openings is None else openings
        self.rounds, shifts = np.divmod(np.arange(games), round_length)
        self.dice = None
        if (facts := game.facts).chance:
            from rl.judge.paired_dice import Deck, Dice

            self.dice = (Deck if facts.hidden else Dice)(game, self.rounds, random)
        seats = (shifts[:, None] + np.arange(len(players))) % len(players)
        results = np.zeros(seats.shape, game.results(game.initial(1)).dtype)
        self.match = Match(game.scale, seats, results, moves=np.full((games, 16), -1, np.int16))
        self.seconds = np.zeros(len(players))
        self.moves_made = np.zeros(len(players))
        self.asked = 0
        """The player that was asked last."""

    def play(self, rows: Array) -> None:
        games = len(rows)
        states = self.game.initial(games)
        ply = 0
        try:
            while len(rows):
                with part(max(1 - len(rows) / games, ply / self.game.max_moves)):
                    states = self.game.step(states, self._next_moves(states, rows, ply))
                going = self._note_endings(states, rows)
                states = states[going]
                rows = rows[going]
                ply += 1
        except Resigned:
            self.match.results[rows] = 1
            self.match.results[rows, self.asked] = -1
            self.match.resigned += rows.tolist()

    def finished_match(self) -> Match:
        longest = max((self.match.moves >= 0).sum(axis=1).max(), 1)
        self.match.moves = self.match.moves[:, :longest].copy()
        self.match.seconds_a_move = (self.seconds / np.maximum(self.moves_made, 1)).tolist()
        return self.match

    def _next_moves(self, states: Array, rows: Array, ply: int) -> Array:
        """From the dice, the opening or the player whose turn it is."""
        match = self.match
        actions = self.dice.events(states, rows) if self.dice else np.full(len(rows), -1, np.int64)
        if ply < self.openings.shape[1]:
            actions[:] = self.openings[self.rounds[rows] % len(self.openings), ply]
        undecided = actions < 0
        to_play = self.game.to_play(states)
        for number in range(len(self.players)):
            its_turn = undecided & (to_play == match.seats[rows, number])
            if its_turn.any():
                actions[its_turn] = self._ask(number, states[its_turn], match.moves[rows[0], :ply])
        if ply == match.moves.shape[1]:
            match.moves = np.hstack([match.moves, np.full_like(match.moves, -1)])
        match.moves[rows, ply] = actions
        return actions

    def _ask(self, number: int, states: Array, first_game: Array) -> Array | int:
        self.asked = number
        player = self.players[number]
        began = perf_counter()
        actions: Array | int
        if player.follows_games:
            actions = player.reply(states, first_game.tolist(), self.random)
        else:
            actions = player(states, self.random)
        self.seconds[number] += perf_counter() - began
        self.moves_made[number] += len(states)
        return actions

    def _note_endings(self, states: Array, rows: Array) -> Array:
        """`[B]` bool: the games that go on."""
        results = self.game.results(states)
        cut_off = self.game.cut_off(states)
        results[cut_off] = self.game.scale.endless
        self.match.results[rows] = np.take_along_axis(results, self.match.seats[rows], axis=1)
        self.match.unfinished += rows[cut_off].tolist()
        self.match.out_of_moves += rows[self.game.out_of_moves(states)].tolist()
        return ~(self.game.is_over(states) | cut_off)
