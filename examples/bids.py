"""A game in which both players move at once.

python -m rl.train --game examples/bids.py:Bids
"""

from typing import NamedTuple


class View(NamedTuple):
    prize: int | None
    """What is being bid for."""
    coins: int
    other_coins: int
    bids: tuple[int, ...]
    other_bids: tuple[int, ...]


class Bids:
    """Prizes are sold one at a time, by sealed bids. Both bids are paid, and a tie wins nothing. Most points wins.

    The state is the bids so far. The players bid in turn, and a view leaves out a bid that is still sealed.
    """

    def __init__(self, coins=6, prizes=(2, 3, 1, 4)):
        self.coins = coins
        self.prizes = prizes
        self.all_moves = [f"bid{amount}" for amount in range(coins + 1)]

    def initial(self):
        return ()

    def to_play(self, bids):
        return len(bids) % 2

    def legal(self, bids):
        spent = sum(bids[self.to_play(bids) :: 2])
        return self.all_moves[: self.coins - spent + 1]

    def step(self, bids, move):
        return (*bids, self.all_moves.index(move))

    def outcome(self, bids):
        if len(bids) < 2 * len(self.prizes):
            return None
        lead = 0
        for prize, first, second in zip(self.prizes, bids[::2], bids[1::2], strict=True):
            lead += prize * sign(first - second)
        return sign(lead)

    def view(self, bids, player):
        sold = len(bids) // 2
        own = bids[player::2]
        opened = bids[1 - player :: 2][:sold]
        prize = self.prizes[sold] if sold < len(self.prizes) else None
        return View(prize, self.coins - sum(own), self.coins - sum(opened), own, opened)

    def drawing(self, bids, player):
        view = self.view(bids, player)
        rows = {"Prize": self.prizes, "Your bid": view.bids, "Their bid": view.other_bids}
        shapes = [{"text": f"Your coins: {view.coins}. Theirs: {view.other_coins}", "at": (1, 3.5), "size": 0.3}]
        for y, (label, numbers) in enumerate(rows.items()):
            shapes.append({"text": label, "at": (-0.2, y + 0.5), "align": "right", "size": 0.35})
            for x in range(len(self.prizes)):
                number = numbers[x] if x < len(numbers) else None
                shapes.append({"rect": (x, y, 1, 1), "fill": "white" if y else "gold", "text": number})
        return shapes


def sign(number):
    return (number > 0) - (number < 0)
