"""Plain recursive judges and solvers, which ask a class directly, and games that are awkward for the quick ones."""

import zlib
from collections import defaultdict
from functools import cache

import numpy as np

from rl.players.player import Player
from tests.tabletop import OneCardPoker, SealedBid


def results_of(rules, state):
    outcome = rules.outcome(state)
    if outcome is None or isinstance(outcome, list):
        return outcome
    return [outcome, -outcome][: getattr(rules, "num_players", 2)]


def odds_of(rules, state):
    return rules.chances(state) if hasattr(rules, "chances") else None


def arbitrary_mix(rules, state, pure=False):
    """A fixed probability for each legal move, made up from what the mover sees."""
    seen = rules.view(state, rules.to_play(state)) if hasattr(rules, "view") else state
    weights = np.random.default_rng(zlib.crc32(repr(seen).encode())).random(len(rules.legal(state)))
    if pure:
        weights = weights == weights.max()
    return dict(zip(rules.legal(state), weights / weights.sum(), strict=True))


class MixPlayer(Player):
    """Plays by `mix`, from a state of the class to each move's probability."""

    mixed = True

    def __init__(self, rules, mix):
        self.rules = rules
        self.mix = mix

    def probabilities(self, states, num_actions):
        moves = getattr(self.rules, "all_moves", range(num_actions))
        mixes = [self.mix(node.state) for node in states]
        return np.array([[mix.get(move, 0) for move in moves] for mix in mixes])


def plain_results(rules, choose, horizon):
    """Everyone's expected result. `choose(state, results)` weighs the legal moves' results, `[moves, players]`."""
    middle = np.full(getattr(rules, "num_players", 2), np.mean(getattr(rules, "score_range", (-1, 1))))

    @cache
    def results(state, moves_left):
        if results_of(rules, state) is not None:
            return np.array(results_of(rules, state), float)
        if not moves_left:
            return middle
        if odds := odds_of(rules, state):
            return sum(chance * results(rules.step(state, event), moves_left - 1) for event, chance in odds)
        after = np.array([results(rules.step(state, move), moves_left - 1) for move in rules.legal(state)])
        return choose(state, after) @ after

    return results(rules.initial(), getattr(rules, "max_moves", None) or horizon)


def evenly_among_best(own_results):
    is_best = own_results >= own_results.max() - 1e-12
    return is_best / is_best.sum()


def plain_equilibrium(rules, horizon):
    return plain_results(rules, lambda state, after: evenly_among_best(after[:, rules.to_play(state)]), horizon)


def plain_values(rules, mix, horizon, replying=None):
    """With `mix` in every seat but the one that is `replying`, which sees all."""

    def choose(state, after):
        if rules.to_play(state) == replying:
            return evenly_among_best(after[:, replying])
        return np.array(list(mix(state).values()))

    return plain_results(rules, choose, horizon)


def plain_hidden_reply(rules, mix, seat, horizon):
    """The most that `seat` can get. It follows all the games that the seat cannot tell apart together."""

    def best(games):
        total = 0
        by_view = defaultdict(list)
        while games:
            state, weight, moves_left = games.pop()
            if results_of(rules, state) is not None:
                total += weight * results_of(rules, state)[seat]
            elif not odds_of(rules, state) and rules.to_play(state) == seat:
                by_view[repr(rules.view(state, seat))].append((state, weight, moves_left))
            elif moves_left:
                for move, chance in odds_of(rules, state) or mix(state).items():
                    games.append((rules.step(state, move), weight * chance, moves_left - 1))
        for alike in by_view.values():
            moves = rules.legal(alike[0][0])
            total += max(best([(rules.step(s, move), weight, left - 1) for s, weight, left in alike]) for move in moves)
        return total

    return best([(rules.initial(), 1.0, horizon)])


class Chicken:
    """Whoever stops gets 1, the player before gets 2, and the player after gets 0. Nobody stopping is worst of all.

    Each should stop just if the next one does not, which cannot hold around a table of three.
    """

    num_players = 3
    all_moves = ["stop", "wait"]
    score_range = (-4, 2)

    def initial(self):
        return (0, False)

    def to_play(self, state):
        return state[0]

    def legal(self, state):
        return self.all_moves

    def step(self, state, move):
        return (state[0], True) if move == "stop" else ((state[0] + 1) % 3, False)

    def outcome(self, state):
        player, stopped = state
        return [(1, 0, 2)[(seat - player) % 3] for seat in range(3)] if stopped else None


class MisdealtPoker(OneCardPoker):
    """Chance may misdeal, once or twice, and then starts again. A deal is soon the same as without that."""

    def initial(self):
        return ((), (), 0)

    def chances(self, state):
        cards, _, misdeals = state
        if cards:
            return None
        return [(deal, 0.15) for deal in range(6)] + [(6, 0.1)] if misdeals == 0 else [(0, 0.9), (6, 0.1)]

    def to_play(self, state):
        return super().to_play(state[:2])

    def step(self, state, move):
        if move == 6:
            return ((), (), 1 - state[2])
        return (*super().step(state[:2], move), 0)

    def outcome(self, state):
        return super().outcome(state[:2])

    def view(self, state, player):
        return super().view(state[:2], player)


class Sneak:
    """Player 0 takes up to three unseen steps and then hides, and player 1 guesses if they were odd or even.

    So the one view of player 1 comes at four depths, and the ways to it meet, since only odd or even is kept.
    """

    all_moves = ["step", "hide", "odd", "even"]
    score_range = (-2, 2)

    def initial(self):
        return ("walking", 0)

    def to_play(self, state):
        return int(state[0] == "hidden")

    def legal(self, state):
        phase, steps = state
        if phase == "hidden":
            return ["odd", "even"]
        return ["step", "hide"] if steps < 3 else ["hide"]

    def step(self, state, move):
        _, steps = state
        if move == "step":
            return ("walking", steps + 1)
        return ("hidden", steps % 2) if move == "hide" else (move, steps)

    def outcome(self, state):
        return {("odd", 1): -2, ("even", 0): -1, ("odd", 0): 1, ("even", 1): 1}.get(state)

    def view(self, state, player):
        phase, steps = state
        return (phase, steps if player == 0 else 0)


class ThreeDoors:
    """Monty Hall's solitaire. Switching wins two times in three."""

    num_players = 1
    num_actions = 3

    def initial(self):
        return ()

    def to_play(self, state):
        return 0

    def chances(self, state):
        if len(state) not in (0, 2):
            return None
        doors = [door for door in range(3) if door not in state]
        return [(door, 1 / len(doors)) for door in doors]

    def legal(self, state):
        return [door for door in range(3) if door not in state[2:]]

    def step(self, state, move):
        return (*state, move)

    def outcome(self, state):
        if len(state) < 4:
            return None
        return 1 if state[3] == state[0] else -1

    def view(self, state, player):
        return state[1:]


class Dilemma(SealedBid):
    """The prisoner's dilemma. Both do best to defect, for 1 each."""

    num_actions = 2
    score_range = (0, 5)

    def legal(self, state):
        return [0, 1]

    def outcome(self, state):
        return {(0, 0): [3, 3], (0, 1): [0, 5], (1, 0): [5, 0], (1, 1): [1, 1]}.get(state)


class ReplayedBid(SealedBid):
    """After a tie they bid again, and remember nothing."""

    def step(self, state, move):
        return () if state == (move,) else (*state, move)


class SecretLimit(OneCardPoker):
    """The second player may not bet against the lowest card, which they cannot see."""

    def legal(self, state):
        cards, bets = state
        return ["pass"] if len(bets) == 1 and cards[0] == 0 else self.all_moves
