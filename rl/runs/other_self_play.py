"""The self-play for a game with chance, several players or something hidden. Each kind is imported when chosen."""

from collections.abc import Callable
from functools import partial
from typing import Any

from envs.errors import UserError
from envs.game import Game
from rl.learn.selfplay import SelfPlay
from rl.settings.games import SelfPlaySettings


def self_play_for(game: Game, settings: SelfPlaySettings, hidden: bool) -> Callable[..., Any]:
    """It takes what a `SelfPlay` does."""
    if hidden:
        from rl.learn.regret.play import RegretPlay

        return RegretPlay
    if settings.afterstates:
        from rl.learn.afterstates import AfterstateSelfPlay

        require_afterstates(game)
        return AfterstateSelfPlay
    # A small game for several needs these too: a move made to explore is luck to the others, even if it is a tie.
    from rl.learn.chance_targets import TDLambdaWithoutLuck

    return partial(SelfPlay, value_target=TDLambdaWithoutLuck)


def require_afterstates(game: Game) -> None:
    if not game.encoding():
        raise UserError(
            f"selfplay.afterstates = true shows the network positions where chance moves, and {game.name} has its own "
            "observation, which is only for a player's turn. It needs a class with neither observe nor board_rows."
        )
