"""Whole games of a hidden game's mixture against itself, for games.jsonl. There is no search to record."""

import numpy as np

from envs.arrays import Array
from envs.chance import roll
from envs.chance_events import NO_EVENT
from envs.game import Game
from rl.learn.whole_games import DECIMALS, WholeGame
from rl.players.mixture import Mixture


class MixedGames:
    """A move's policy is the mixture that it was drawn from. Its value is the mover's result, or 0 if there is none."""

    def __init__(self, player: Mixture, random: np.random.Generator) -> None:
        self.player = player
        self.game: Game = player.game
        self.random = random

    def play(self, count: int) -> list[WholeGame]:
        """`count` games, side by side."""
        games = [WholeGame(opening=0) for _ in range(count)]
        going, states = self._let_chance_move(games, self.game.initial(count))
        while going:
            actions = self._choose(going, states)
            going, states = self._let_chance_move(going, self.game.step(states, actions))
        for game in games:
            results = game.results or [0.0] * self.game.num_players
            game.values = [None if player is None else results[player] for player in game.players]
        return games

    def _choose(self, games: list[WholeGame], states: Array) -> Array:
        [result] = self.player.search(states)
        actions = self.player.choose(result, self.random)
        movers = self.game.to_play(states).tolist()
        shares = result.policy.astype(np.float64).round(DECIMALS).tolist()
        for row, game in enumerate(games):
            pairs = zip(result.actions[row].tolist(), shares[row], strict=True)
            game.add(int(actions[row]), movers[row], {move: share for move, share in pairs if share > 0})
        return actions

    def _let_chance_move(self, games: list[WholeGame], states: Array) -> tuple[list[WholeGame], Array]:
        """The games that go on, and their states at a player's turn. Those that are over get their results."""
        states, events = roll(self.game, states, self.random)
        for row, column in zip(*np.nonzero(events != NO_EVENT), strict=True):
            games[row].add(int(events[row, column]))
        ended = self.game.is_over(states)
        results = self.game.results(states).astype(np.float64)
        for row in np.flatnonzero(ended):
            games[row].results = results[row].tolist()
        going = np.flatnonzero(~ended & ~self.game.cut_off(states))
        return [games[row] for row in going], states[going]
