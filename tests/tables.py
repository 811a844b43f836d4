"""Tiny games for the judges of several players, whose figures can be worked out by hand."""

from tests.tabletop import one_hot, winner_takes_all


class Lottery:
    """Each player in turn stays or quits. A die then picks the winner among those who stayed, or all if none did.

    The first seat has `tickets` in the draw, and the others one. `colour` changes nothing.
    """

    all_moves = ["stay", "quit"]

    def __init__(self, players=3, tickets=1, colour="red"):
        self.num_players = players
        self.tickets = [tickets] + [1] * (players - 1)
        self.colour = colour

    def initial(self):
        return ((), None)

    def to_play(self, state):
        return len(state[0]) % self.num_players

    def legal(self, state):
        return self.all_moves

    def chances(self, state):
        moves, _ = state
        if len(moves) < self.num_players:
            return None
        drawn = [seat for seat, move in enumerate(moves) if move == "stay"] or range(self.num_players)
        total = sum(self.tickets[seat] for seat in drawn)
        return [(seat, self.tickets[seat] / total) for seat in drawn]

    def step(self, state, move):
        moves, _ = state
        return (moves, move) if len(moves) == self.num_players else ((*moves, move), None)

    def outcome(self, state):
        _, winner = state
        return None if winner is None else winner_takes_all(winner, self.num_players)

    def observe(self, state):
        moves, _ = state
        stayed = [int(move == "stay") for move in moves] + [0] * (self.num_players - len(moves))
        return one_hot(len(moves), self.num_players) + stayed


class Rope(Lottery):
    """All win together, with a chance that is the share of those who stayed."""

    def chances(self, state):
        moves, _ = state
        if len(moves) < self.num_players:
            return None
        held = moves.count("stay") / self.num_players
        return [(event, chance) for event, chance in ((0, 1 - held), (1, held)) if chance]

    def outcome(self, state):
        _, held = state
        return None if held is None else [1 if held else -1] * self.num_players


class Draws:
    """The first player takes one secret card of twenty, or two. Then the second takes one. The highest card wins."""

    all_moves = ["one", "two"]

    def initial(self):
        return (None, ())

    def _own_cards(self, state):
        return 2 if state[0] == "two" else 1

    def to_play(self, state):
        choice, cards = state
        return int(choice is not None and len(cards) >= self._own_cards(state))

    def legal(self, state):
        return self.all_moves

    def chances(self, state):
        choice, cards = state
        left = [card for card in range(20) if card not in cards]
        return None if choice is None else [(card, 1 / len(left)) for card in left]

    def step(self, state, move):
        choice, cards = state
        return (move, ()) if choice is None else (choice, (*cards, move))

    def outcome(self, state):
        choice, cards = state
        if choice is None or len(cards) <= self._own_cards(state):
            return None
        return -1 if cards[-1] == max(cards) else 1

    def view(self, state, player):
        choice, cards = state
        own = self._own_cards(state)
        return (choice, cards[own:] if player else cards[:own])
