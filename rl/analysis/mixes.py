"""What a player of a game with something hidden would do: it has no search, only a probability for each move."""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game
from envs.notation import Notation
from rl.analysis.figures import Analysis, MixedMoveFigures
from rl.analysis.thoughts import in_units
from rl.players.player import Player


class Mix(NamedTuple):
    """It follows from the mover's view alone."""

    probabilities: dict[int, float]
    """For each legal action, in order."""
    value: float
    """The network's, from -1 to 1 for the mover."""

    @property
    def likeliest(self) -> int:
        return max(self.probabilities, key=lambda action: self.probabilities[action])


def mix_at(game: Game, player: Player, state: Array) -> Mix:
    """For a batch of one state in which a player moves."""
    probabilities = player.probabilities(state, game.num_actions)[0]
    legal = np.flatnonzero(game.legal(state)[0]).tolist()
    values = player.decide(state, np.random.default_rng(0)).values
    assert values is not None
    return Mix({action: float(probabilities[action]) for action in legal}, float(values[0]))


def mix_analysis(notation: Notation, state: Array, mix: Mix, move: int) -> Analysis:
    """The figures of `mix`, from which `move` was chosen."""
    game = notation.game
    actions = list(mix.probabilities)
    names = dict(zip(actions, notation.names_or_numbers(state, actions), strict=True))
    moves = [
        MixedMoveFigures(action, names[action], prior=share, visits=0, value=None, probability=share)
        for action, share in mix.probabilities.items()
    ]
    policy = [mix.probabilities.get(action, 0.0) for action in range(game.num_actions)]
    return Analysis(move, in_units(game, state, mix.value), policy, names[move], moves, int(game.to_play(state)[0]))


def no_tree(game: Game) -> UserError:
    return UserError(f"there is no search tree to draw: {game.name} hides something, so its player does not search")
