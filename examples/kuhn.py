"""The smallest poker, in which it already pays to bluff.

python -m rl.train --game examples/kuhn.py:Kuhn
"""

from typing import NamedTuple

DECK = ["jack", "queen", "king"]


class Hand(NamedTuple):
    cards: tuple[int, ...] = ()
    """Each player's place in the deck, so the higher number wins."""
    betting: tuple[str, ...] = ()


class Kuhn:
    """Each player puts in a chip and gets one card. One of them may bet a second chip, which the other has to call."""

    all_moves = ["check", "bet", "fold", "call"]
    score_range = (-2, 2)

    def initial(self):
        return Hand()

    def chances(self, hand):
        if len(hand.cards) == 2:
            return None
        left = [card for card in range(len(DECK)) if card not in hand.cards]
        return [(card, 1 / len(left)) for card in left]

    def chance_name(self, hand, card):
        return DECK[card]

    def to_play(self, hand):
        return len(hand.betting) % 2

    def legal(self, hand):
        return ["fold", "call"] if "bet" in hand.betting else ["check", "bet"]

    def step(self, hand, move):
        if len(hand.cards) < 2:
            return hand._replace(cards=(*hand.cards, move))
        return hand._replace(betting=(*hand.betting, move))

    def outcome(self, hand):
        if "fold" in hand.betting:
            return 1 if hand.betting[0] == "bet" else -1
        if "call" in hand.betting:
            stake = 2
        elif hand.betting == ("check", "check"):
            stake = 1
        else:
            return None
        return stake if hand.cards[0] > hand.cards[1] else -stake

    def view(self, hand, player):
        """This one method makes it a game of hidden cards."""
        is_dealt = player < len(hand.cards)
        return {"card": DECK[hand.cards[player]] if is_dealt else None, "betting": hand.betting}

    def drawing(self, hand, player):
        """It reads only the view, so it cannot show the other's card."""
        view = self.view(hand, player)
        shapes = [
            {"rect": (0, 0, 10, 5), "round": 1, "fill": "seagreen"},
            {"rect": (0.8, 1, 2.1, 3), "round": 0.2, "fill": "white", "text": view["card"]},
            {"rect": (7.1, 1, 2.1, 3), "round": 0.2, "fill": "darkred", "text": "?"},
        ]
        for turn, move in enumerate(view["betting"]):
            who = "You" if turn % 2 == player else "They"
            shapes.append({"text": f"{who} {move}", "at": (5, 1.5 + turn), "ink": "white"})
        return shapes
