"""Tiny games for several players, and with something hidden. Each docstring gives what is known of the game."""

from itertools import permutations
from typing import NamedTuple


def one_hot(value, size):
    return [int(value == place) for place in range(size)]


def winner_takes_all(winner, players):
    return [1 if player == winner else -1 for player in range(players)]


class LastStone:
    """Players take one or two stones in turn, and whoever takes the last one wins. With two, it is a list for two."""

    all_moves = [1, 2]

    def __init__(self, players=3, stones=7):
        self.num_players = players
        self.stones = stones

    def initial(self):
        return (self.stones, 0)

    def to_play(self, state):
        return state[1]

    def legal(self, state):
        return [take for take in self.all_moves if take <= state[0]]

    def step(self, state, move):
        stones, player = state
        return (stones - move, (player + 1) % self.num_players)

    def outcome(self, state):
        stones, player = state
        if stones:
            return None
        return winner_takes_all((player - 1) % self.num_players, self.num_players)

    def observe(self, state):
        return one_hot(state[0], self.stones + 1) + one_hot(state[1], self.num_players)


class Teams(LastStone):
    """`LastStone` for four, with seats 0 and 2 against 1 and 3. The first team wins unless 3 divides the stones."""

    def __init__(self, stones=7):
        super().__init__(4, stones)

    def outcome(self, state):
        stones, player = state
        if stones:
            return None
        return [-1 if seat % 2 == player % 2 else 1 for seat in range(4)]


class Coins:
    """Each player in turn takes a coin from either end of a row, and scores what they took."""

    all_moves = ["left", "right"]

    def __init__(self, players=3, coins=(3, 1, 4, 1, 5, 2)):
        self.num_players = players
        self.coins = coins
        self.score_range = (0, sum(coins))

    def initial(self):
        return (0, len(self.coins), (0,) * self.num_players)

    def to_play(self, state):
        left, right, _ = state
        return (len(self.coins) - (right - left)) % self.num_players

    def legal(self, state):
        return self.all_moves

    def step(self, state, move):
        left, right, scores = state
        scores = list(scores)
        scores[self.to_play(state)] += self.coins[left if move == "left" else right - 1]
        if move == "left":
            return (left + 1, right, tuple(scores))
        return (left, right - 1, tuple(scores))

    def outcome(self, state):
        left, right, scores = state
        return list(scores) if left == right else None

    def observe(self, state):
        left, right, scores = state
        ends = one_hot(left, len(self.coins) + 1) + one_hot(right, len(self.coins) + 1)
        return ends + [score / sum(self.coins) for score in scores]


class Race(NamedTuple):
    places: tuple
    player: int
    leaping: bool


class DiceRace:
    """Walk two steps, or leap: a coin then gives one step or three. The first to reach the goal wins."""

    all_moves = ["walk", "leap"]
    walk = 2
    leaps = ((1, 0.5), (3, 0.5))
    """The steps that a leap may give, and their probabilities."""

    def __init__(self, players=3, goal=4):
        self.num_players = players
        self.goal = goal

    def initial(self):
        return Race((0,) * self.num_players, 0, False)

    def to_play(self, state):
        return state.player

    def legal(self, state):
        return self.all_moves

    def chances(self, state):
        return list(self.leaps) if state.leaping else None

    def step(self, state, move):
        if move == "leap":
            return state._replace(leaping=True)
        places = list(state.places)
        places[state.player] = min(places[state.player] + (self.walk if move == "walk" else move), self.goal)
        return Race(tuple(places), (state.player + 1) % self.num_players, False)

    def outcome(self, state):
        if self.goal not in state.places:
            return None
        return winner_takes_all(state.places.index(self.goal), self.num_players)

    def observe(self, state):
        places = [bit for place in state.places for bit in one_hot(place, self.goal + 1)]
        return places + one_hot(state.player, self.num_players)


class SlipperyRace(DiceRace):
    """`DiceRace` in which a leap may give no step at all, so that positions come back."""

    walk = 1
    leaps = ((0, 0.5), (3, 0.5))

    def __init__(self, players=3, goal=3):
        super().__init__(players, goal)


class HotPotato:
    """Pass it on, or drop it and lose while the others win. Nobody drops it, so best play is endless: a draw."""

    all_moves = ["pass", "drop"]

    def __init__(self, players=3, max_moves=None):
        self.num_players = players
        self.max_moves = max_moves

    def initial(self):
        return (0, False)

    def to_play(self, state):
        return state[0]

    def legal(self, state):
        return self.all_moves

    def step(self, state, move):
        holder, _ = state
        return (holder, True) if move == "drop" else ((holder + 1) % self.num_players, False)

    def outcome(self, state):
        holder, dropped = state
        return [-1 if player == holder else 1 for player in range(self.num_players)] if dropped else None

    def observe(self, state):
        return one_hot(state[0], self.num_players)


class Trust:
    """Player 0 keeps, for 1 each, or trusts. Player 1 then shares, for 2 each, or grabs 3. So player 0 keeps."""

    all_moves = ["keep", "trust", "share", "grab"]
    score_range = (0, 3)

    def initial(self):
        return ()

    def to_play(self, state):
        return len(state) % 2

    def legal(self, state):
        return ["share", "grab"] if state else ["keep", "trust"]

    def step(self, state, move):
        return (*state, move)

    def outcome(self, state):
        return {("keep",): [1, 1], ("trust", "share"): [2, 2], ("trust", "grab"): [0, 3]}.get(state)

    def observe(self, state):
        return one_hot(len(state), 2)


class Seen(NamedTuple):
    card: int | None
    bets: tuple


class OneCardPoker:
    """Kuhn's poker, as OpenSpiel's `kuhn_poker` plays it. For two, player 0's value is -1/18.

    Everyone pays 1 and gets a card. After a bet of 1, each of the others calls or folds. It has no `observe`.
    """

    all_moves = ["pass", "bet"]

    def __init__(self, players=2):
        self.num_players = players
        self.score_range = (-2, 2 * (players - 1))
        self.deals = list(permutations(range(players + 1), players))

    def initial(self):
        return ((), ())

    def chances(self, state):
        cards, _ = state
        return None if cards else [(deal, 1 / len(self.deals)) for deal in range(len(self.deals))]

    def to_play(self, state):
        return len(state[1]) % self.num_players

    def legal(self, state):
        return self.all_moves

    def step(self, state, move):
        cards, bets = state
        return (cards, (*bets, move)) if cards else (self.deals[move], ())

    def outcome(self, state):
        cards, bets = state
        players = range(self.num_players)
        passes_before_a_bet = bets.index("bet") if "bet" in bets else 0
        if len(bets) < passes_before_a_bet + self.num_players:
            return None
        paid = [1 + bets[player :: self.num_players].count("bet") for player in players]
        winner = max(players, key=lambda player: (paid[player], cards[player]))
        gains = [(sum(paid) if player == winner else 0) - paid[player] for player in players]
        return gains[0] if self.num_players == 2 else gains

    def view(self, state, player):
        cards, bets = state
        return Seen(cards[player] if cards else None, bets)


class ObservedPoker(OneCardPoker):
    """The same, with an `observe` of its own."""

    def observe(self, state):
        card, bets = self.view(state, self.to_play(state))
        padded = bets + ("",) * (2 * self.num_players - 1 - len(bets))
        return one_hot(card, self.num_players + 1) + [int(bet == move) for bet in padded for move in self.all_moves]


class ForgetfulPoker(OneCardPoker):
    """A player sees their card only at their first turn, so the views forget."""

    def view(self, state, player):
        seen = super().view(state, player)
        return seen._replace(card=None) if len(seen.bets) > player else seen


class SealedBid:
    """Both bid 0, 1 or 2 at once. One more than the other wins, and two more loses. It is best to bid at random."""

    num_actions = 3

    def initial(self):
        return ()

    def to_play(self, state):
        return len(state) % 2

    def legal(self, state):
        return [0, 1, 2]

    def step(self, state, move):
        return (*state, move)

    def outcome(self, state):
        if len(state) < 2:
            return None
        return (0, 1, -1)[(state[0] - state[1]) % 3]

    def view(self, state, player):
        return {"bids made": len(state), "my bid": state[player] if player < len(state) else None}
