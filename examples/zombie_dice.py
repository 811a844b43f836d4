from itertools import product
from math import prod
from typing import NamedTuple

SIDES = {
    "green": {"brain": 3, "feet": 2, "shot": 1},
    "yellow": {"brain": 2, "feet": 2, "shot": 2},
    "red": {"brain": 1, "feet": 2, "shot": 3},
}
COLOURS = list(SIDES)
ALL_DICE = {"green": 6, "yellow": 4, "red": 3}
THROWS = list(product(["brain", "feet", "shot"], repeat=3))


class State(NamedTuple):
    scores: tuple
    player: int
    rolling: bool = True
    hand: tuple = ()  # the colours of the dice to throw next
    eaten: tuple = ()  # of those put aside as brains
    shots: tuple = ()
    brains: int = 0  # of this turn


class ZombieDice:
    """Steve Jackson's Zombie Dice (2010). Throw three dice from the cup, as often as you dare.

    Brains count if you stop in time, feet are thrown again, and three shots end the turn with nothing.
    Once someone has `goal` brains the round is finished, and whoever has the most wins.
    """

    all_moves = ["roll", "stop"]

    def __init__(self, players=3, goal=13, lives=3):
        self.num_players = players
        self.goal = goal
        self.lives = lives  # the shots that end a turn

    def initial(self):
        return State(scores=(0,) * self.num_players, player=0)

    def to_play(self, state):
        return state.player

    def legal(self, state):
        return ["roll", "stop"]

    def chances(self, state):
        if not state.rolling:
            return None
        if len(state.hand) < 3:  # draw a die
            out = state.hand + state.eaten + state.shots
            cup = [ALL_DICE[colour] - out.count(colour) for colour in COLOURS]
            return [(event, count / sum(cup)) for event, count in enumerate(cup)]
        dice = [SIDES[colour] for colour in state.hand]
        return [(event, prod(map(dict.get, dice, faces)) / 6**3) for event, faces in enumerate(THROWS)]

    def chance_name(self, state, event):
        return COLOURS[event] if len(state.hand) < 3 else "-".join(THROWS[event])

    def step(self, state, move):
        if move == "stop":
            return self.next_turn(state, state.brains)
        if move == "roll":
            cup_is_short = sum(ALL_DICE.values()) - len(state.eaten + state.shots) < 3
            return state._replace(rolling=True, eaten=() if cup_is_short else state.eaten)
        if len(state.hand) < 3:
            return state._replace(hand=tuple(sorted((*state.hand, COLOURS[move]))))
        return self.throw(state, THROWS[move])

    def throw(self, state, faces):
        def showing(wanted):
            return tuple(colour for colour, face in zip(state.hand, faces, strict=True) if face == wanted)

        shots = tuple(sorted(state.shots + showing("shot")))
        if len(shots) >= self.lives:
            return self.next_turn(state, 0)
        eaten = tuple(sorted(state.eaten + showing("brain")))
        brains = state.brains + faces.count("brain")
        return state._replace(rolling=False, hand=showing("feet"), eaten=eaten, shots=shots, brains=brains)

    def next_turn(self, state, brains):
        scores = list(state.scores)
        scores[state.player] += brains
        return State(tuple(scores), (state.player + 1) % self.num_players)

    def outcome(self, state):
        most = max(state.scores)
        if state.player == 0 and most >= self.goal:
            return [1 if score == most else -1 for score in state.scores]
        return None

    def render(self, state):
        return (
            f"Scores: {', '.join(map(str, state.scores))}. Brains this turn: {state.brains}.\n"
            f"Shots: {', '.join(state.shots) or 'none'}. Feet: {', '.join(state.hand) or 'none'}."
        )

    def drawing(self, state, player):
        shapes = []
        width = 12 / self.num_players
        for seat, score in enumerate(state.scores):
            text = f"{score} + {state.brains}" if seat == state.player else score
            shapes.append({"text": f"Player {seat + 1}", "at": ((seat + 0.5) * width, -0.4), "size": 0.4})
            shapes.append({"rect": (seat * width, 0, width, 1.2), "fill": seat, "text": text})
        for row, (label, dice) in enumerate({"Brains": state.eaten, "Shots": state.shots, "Feet": state.hand}.items()):
            y = 1.6 + 1.1 * row
            shapes.append({"text": label, "at": (0, y + 0.4), "align": "left", "size": 0.5})
            for place, colour in enumerate(dice):
                shapes.append({"rect": (2.2 + 0.9 * place, y, 0.8, 0.8), "round": 0.15, "fill": colour})
        return shapes


def rule_of_thumb(game, state):
    """Stop with one life left, or with two and four brains. Never stop behind in the last round, and do once ahead."""
    total = state.scores[state.player] + state.brains
    rival = max(score for player, score in enumerate(state.scores) if player != state.player)
    if rival >= game.goal and total <= rival:
        return "roll"
    if total >= game.goal and state.player == game.num_players - 1:
        return "stop"
    lives = game.lives - len(state.shots)
    enough = {1: 1, 2: 4}
    return "stop" if lives in enough and state.brains >= enough[lives] else "roll"
