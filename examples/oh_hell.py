"""A trick-taking game with a real deck, and a rule of thumb to measure against.

python -m rl.train --game examples/oh_hell.py:OhHell --minutes 5
python -m rl.eval --game examples/oh_hell.py:OhHell --vs examples/oh_hell.py:rule_of_thumb
"""

from typing import NamedTuple

PLAYERS = 3
TRICKS = 4
BONUS = 10
TRUMPS = "S"

RANKS = "23456789TJQKA"
DECK = [rank + suit for suit in "CDHS" for rank in RANKS]
SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
BIDS = [f"bid{tricks}" for tricks in range(TRICKS + 1)]


class Table(NamedTuple):
    hands: tuple[frozenset[str], ...] = (frozenset(),) * PLAYERS
    undealt: int = PLAYERS * TRICKS
    bids: tuple[int, ...] = ()
    won: tuple[int, ...] = (0,) * PLAYERS
    leader: int = 0
    trick: tuple[str, ...] = ()
    earlier: tuple[tuple[str, ...], ...] = ()


class View(NamedTuple):
    seat: int
    hand: frozenset[str]
    bids: tuple[int, ...]
    won: tuple[int, ...]
    needs: int | None
    """How many more tricks would make this player's bid."""
    trick: tuple[str, ...]
    winning: str | None
    """The best card of that trick so far."""
    earlier: tuple[tuple[str, ...], ...]
    """The finished tricks. With these, a view forgets nothing."""


class OhHell:
    """Bid how many tricks you will take. Each is worth a point, and taking exactly your bid is worth ten more.

    Spades are trumps. You must follow suit if you can, and whoever takes a trick leads to the next.
    """

    num_players = PLAYERS
    all_moves = DECK + BIDS
    score_range = (0, TRICKS + BONUS)

    def initial(self):
        return Table()

    def chances(self, table):
        if not table.undealt:
            return None
        dealt = frozenset().union(*table.hands)
        share = 1 / (len(DECK) - len(dealt))
        return [(event, share) for event, card in enumerate(DECK) if card not in dealt]

    def chance_name(self, table, event):
        return DECK[event]

    def to_play(self, table):
        if table.undealt:
            return -table.undealt % PLAYERS
        if len(table.bids) < PLAYERS:
            return len(table.bids)
        return (table.leader + len(table.trick)) % PLAYERS

    def legal(self, table):
        if len(table.bids) < PLAYERS:
            return BIDS
        return playable(table.hands[self.to_play(table)], table.trick)

    def step(self, table, move):
        player = self.to_play(table)
        hand = table.hands[player]
        if table.undealt:
            hands = replaced(table.hands, player, hand | {DECK[move]})
            return table._replace(hands=hands, undealt=table.undealt - 1)
        if move in BIDS:
            return table._replace(bids=(*table.bids, BIDS.index(move)))
        hands = replaced(table.hands, player, hand - {move})
        trick = (*table.trick, move)
        if len(trick) < PLAYERS:
            return table._replace(hands=hands, trick=trick)
        taker = (table.leader + trick.index(best_of(trick))) % PLAYERS
        won = replaced(table.won, taker, table.won[taker] + 1)
        return table._replace(hands=hands, won=won, leader=taker, trick=(), earlier=(*table.earlier, trick))

    def outcome(self, table):
        if len(table.earlier) < TRICKS:
            return None
        return [won + BONUS if won == bid else won for won, bid in zip(table.won, table.bids, strict=True)]

    def view(self, table, player):
        needs = table.bids[player] - table.won[player] if player < len(table.bids) else None
        winning = best_of(table.trick) if table.trick else None
        return View(player, table.hands[player], table.bids, table.won, needs, table.trick, winning, table.earlier)

    def drawing(self, table, player):
        view = self.view(table, player)  # nothing else may be drawn
        shapes = [{"rect": (0, 1.4, 9, 3), "round": 0.4, "fill": "seagreen"}]
        for seat, won in enumerate(view.won):
            bid = view.bids[seat] if seat < len(view.bids) else "?"
            name = "You" if seat == player else f"Player {seat + 1}"
            shapes.append({"text": name, "at": (3 * seat + 1.5, 0.2), "ink": seat})
            shapes.append({"text": f"won {won} of {bid}", "at": (3 * seat + 1.5, 0.8), "size": 0.4})
        shapes += [card_shape(card, 1.9 + 1.8 * place, 1.8) for place, card in enumerate(view.trick)]
        if view.earlier:
            last_trick = " ".join(map(face, view.earlier[-1]))
            shapes.append({"text": f"Last trick: {last_trick}", "at": (4.5, 4.8), "size": 0.4})
        for place, card in enumerate(sorted(view.hand, key=DECK.index)):
            shapes.append(card_shape(card, 1 + 1.8 * place, 5.3) | {"move": card})
        return shapes


def card_shape(card, x, y):
    ink = "firebrick" if suit(card) in "DH" else "black"
    return {"rect": (x, y, 1.6, 2.2), "round": 0.15, "fill": "white", "text": face(card), "ink": ink, "size": 0.6}


def face(card):
    return card[0].replace("T", "10") + SUIT_SIGNS[suit(card)]


def rank(card):
    return RANKS.index(card[0])


def suit(card):
    return card[1]


def playable(hand, trick):
    following = [card for card in hand if trick and suit(card) == suit(trick[0])]
    return sorted(following or hand)


def best_of(trick):
    """The highest trump, or else the highest card of the suit that was led."""
    return max(trick, key=lambda card: (suit(card) == TRUMPS, suit(card) == suit(trick[0]), rank(card)))


def replaced(items, place, item):
    return (*items[:place], item, *items[place + 1 :])


def rule_of_thumb(game, view):
    """Bid what the hand is worth. Then take tricks until the bid is made, and duck the rest."""
    if view.needs is None:
        return BIDS[round(sum(map(worth, view.hand)))]
    if view.needs == 0:
        return card_to_duck(view)
    return card_to_win(view)  # past the bid, too, every trick is a point


def worth(card):
    """About how often a card takes a trick."""
    height = rank(card) / (len(RANKS) - 1)
    return 0.4 + 0.6 * height if suit(card) == TRUMPS else 0.4 * height**3


def card_to_win(view):
    """Lead the strongest card. Otherwise take the trick as cheaply as possible, or throw away the weakest."""
    cards = playable(view.hand, view.trick)
    if not view.trick:
        return max(cards, key=worth)
    winners = [card for card in cards if best_of((*view.trick, card)) == card]
    return min(winners or cards, key=worth)


def card_to_duck(view):
    """Get rid of the strongest card that loses. If none does, play the weakest and hope."""
    cards = playable(view.hand, view.trick)
    losers = [card for card in cards if best_of((*view.trick, card)) != card]
    return max(losers, key=worth) if losers else min(cards, key=worth)
