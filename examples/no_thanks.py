"""No Thanks! (Thorsten Gimmler, 2004), with the chips in sight, and a rule of thumb to measure against."""

from dataclasses import dataclass, replace

CARDS = range(3, 36)
PLAYED = 24
CHIPS = 11


@dataclass(frozen=True)
class Player:
    chips: int = CHIPS
    cards: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Table:
    players: tuple[Player, ...]
    turn: int = 0
    card: int | None = None
    pot: int = 0


def points(cards):
    """Of a run of cards, only the lowest counts."""
    return sum(card for card in cards if card - 1 not in cards)


class NoThanks:
    """Pay a chip to refuse the card, or take it with the chips on it. The fewest points, less chips, win."""

    all_moves = ["take", "refuse"]

    def __init__(self, players=3):
        self.num_players = players

    def initial(self):
        return Table((Player(),) * self.num_players)

    def to_play(self, table):
        return table.turn

    def chances(self, table):
        if table.card is not None:
            return None
        unseen = [card for card in CARDS if not any(card in player.cards for player in table.players)]
        return [(card, 1 / len(unseen)) for card in unseen]

    def chance_name(self, table, card):
        return str(card)

    def legal(self, table):
        return self.all_moves if table.players[table.turn].chips else ["take"]

    def step(self, table, move):
        if table.card is None:
            return replace(table, card=move)
        players = list(table.players)
        mover = players[table.turn]
        if move == "take":
            players[table.turn] = Player(mover.chips + table.pot, mover.cards | {table.card})
            return Table(tuple(players), table.turn)
        players[table.turn] = Player(mover.chips - 1, mover.cards)
        return Table(tuple(players), (table.turn + 1) % self.num_players, table.card, table.pot + 1)

    def outcome(self, table):
        if sum(len(player.cards) for player in table.players) < PLAYED:
            return None
        scores = [points(player.cards) - player.chips for player in table.players]
        return [1 if score == min(scores) else -1 for score in scores]

    def drawing(self, table, player):
        shapes = [{"rect": (0, 0, 2, 2.8), "round": 0.2, "fill": "white", "text": table.card or ""}]
        shapes.append({"circle": (3.5, 1.4, 0.8), "fill": "firebrick", "text": table.pot})
        for seat, each in enumerate(table.players):
            y = 3.2 + 2 * seat
            score = f"Player {seat + 1}: {points(each.cards)} points, {each.chips} chips"
            shapes.append({"rect": (0, y, 12, 0.8), "fill": seat, "text": score})
            shapes.append({"text": " ".join(map(str, sorted(each.cards))), "at": (6, y + 1.3), "size": 0.5})
        return shapes


def rule_of_thumb(game, table):
    """Take a card once its chips are worth about two fifths of what it costs, and sooner when short of chips."""
    mover = table.players[table.turn]
    cost = points(mover.cards | {table.card}) - points(mover.cards)
    shortage = max(0, 6 - mover.chips)
    return "take" if not mover.chips or table.pot + shortage >= 0.42 * cost else "refuse"
