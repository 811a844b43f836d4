"""A game that is only its rules, with the kinds of state that designers write."""

import enum
from dataclasses import dataclass, field, replace


class Good(enum.Enum):
    WOOD = "w"
    STONE = "s"


@dataclass(frozen=True)
class Card:
    good: Good
    points: int


@dataclass(frozen=True)
class Trader:
    goods: dict = field(default_factory=dict)
    cards: frozenset = frozenset()


@dataclass(frozen=True)
class Town:
    traders: tuple
    stall: tuple
    mover: int = 0
    last_buyer: int | None = None
    moves_left: int = 0


class Market:
    """Take a good, or pay two of the first card's good for that card. The most points win."""

    all_moves = [*Good, "buy"]

    def __init__(self, players=3, rounds=5, cards=4):
        self.num_players = players
        self.rounds = rounds
        self.cards = tuple(Card(list(Good)[number % 2], number + 1) for number in range(cards))

    def initial(self):
        return Town((Trader(),) * self.num_players, self.cards, moves_left=self.rounds * self.num_players)

    def to_play(self, state):
        return state.mover

    def legal(self, state):
        can_buy = state.stall and state.traders[state.mover].goods.get(state.stall[0].good, 0) >= 2
        return self.all_moves if can_buy else list(Good)

    def step(self, state, move):
        own = state.traders[state.mover]
        if move == "buy":
            card = state.stall[0]
            own = Trader(own.goods | {card.good: own.goods[card.good] - 2}, own.cards | {card})
            state = replace(state, stall=state.stall[1:], last_buyer=state.mover)
        else:
            own = replace(own, goods=own.goods | {move: own.goods.get(move, 0) + 1})
        traders = tuple(own if seat == state.mover else other for seat, other in enumerate(state.traders))
        return replace(state, traders=traders, mover=(state.mover + 1) % len(traders), moves_left=state.moves_left - 1)

    def outcome(self, state):
        if state.moves_left:
            return None
        points = [sum(card.points for card in trader.cards) for trader in state.traders]
        return [1 if own == max(points) else -1 for own in points]
