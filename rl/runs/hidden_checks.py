"""Refusing the settings that a game with something hidden cannot be trained with."""

from envs.errors import UserError
from envs.game import Game
from rl.learn import replay
from rl.settings.games import Config

MOST_LINES = 2**20
"""Of play, that a round follows at once."""


def check_hidden(game: Game, config: Config) -> None:
    if config.method:
        raise UserError(f"--method changes the search and its targets, and {game.name} is learned with no search")
    if config.from_games:
        raise UserError(f"--from-games is for games with all in sight, and {game.name} has something hidden")
    lines = config.selfplay.games * config.selfplay.simulations
    if lines > MOST_LINES:
        raise UserError(
            f"selfplay.games x selfplay.simulations = {lines:,} lines of play at once; the limit is {MOST_LINES:,}"
        )
    replay.check_size(game, config.learn.replay_size)
