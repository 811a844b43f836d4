"""The luck of a match. The games of a round get the same, so that it favours no player."""

import numpy as np

from envs.arrays import Array
from envs.chance_events import NO_EVENT, draw_events
from envs.game import Game


class Dice:
    """A game's nth roll on one seat's turn depends only on its round, that seat and n.

    Counting each seat's rolls apart keeps a round's games in step when one of them has a longer turn. No number is used
    twice in a game, so each game on its own has fair dice.
    """

    def __init__(self, game: Game, rounds: Array, random: np.random.Generator) -> None:
        """`rounds` `[N]` is the number of each game's round."""
        self.game = game
        streams = max(game.num_players, 2)  # a solitaire has a spare one, which is part of what a seed means
        self._counters = random.integers(2**64, size=(len(rounds), streams), dtype=np.uint64)[rounds]

    def events(self, states: Array, rows: Array) -> Array:
        """`[B]` int64: what chance does in the games numbered `rows`, or `NO_EVENT` where a player is to move."""
        seats = self.game.to_play(states)
        events = draw_events(self.game, states, _uniform(self._counters[rows, seats]))
        self._counters[rows, seats] += events != NO_EVENT
        return events


class Deck(Dice):
    """`Dice` for cards. A seat's nth draw is the same card in all of a round's games, if that card is left in each.

    A number that is laid along the events, as a die's is, would give another card as soon as any one is missing.
    So each card gets a random time, the sooner the likelier it is, and the first is drawn. That is a fair draw too.
    """

    def events(self, states: Array, rows: Array) -> Array:
        seats = self.game.to_play(states)
        drawing, cards, probabilities = self.game.chances(states)
        luck = _uniform(_mixed(self._counters[rows, seats])[drawing] + cards.astype(np.uint64))
        times = -np.log1p(-luck) / probabilities
        soonest_first = np.lexsort((times, drawing))
        drawn, first = np.unique(drawing[soonest_first], return_index=True)
        events = np.full(len(states), NO_EVENT, np.int64)
        events[drawn] = cards[soonest_first[first]]
        self._counters[rows, seats] += events != NO_EVENT
        return events


def _uniform(counters: Array) -> Array:
    """From 0 up to 1."""
    return (_mixed(counters) >> 11) / 2.0**53


def _mixed(counters: Array) -> Array:
    """SplitMix64. NumPy's generators cannot give a number from each of many streams at once."""
    bits = counters * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> 31
