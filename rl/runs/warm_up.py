"""Compiling or loading the kernels before a run's clock starts."""

import numpy as np

from envs.game import Game
from rl.learn.cluster import Cluster
from rl.learn.samples import Samples
from rl.learn.trainer import collector_paused
from rl.nets.build import build_network
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware
from rl.runs.trainers import make_trainer
from rl.search import compile_ahead
from rl.settings.base import build, flatten
from rl.settings.games import Config

_TINY = {
    "threads": 1,
    "net.width": 8,
    "selfplay.games": 8,
    "selfplay.moves": 4,
    "selfplay.simulations": 2,
    "selfplay.td_cut": 0,
    "learn.steps": 1,
    "learn.batch": 8,
    "learn.replay_size": 64,
    "learn.rate": 1e-3,
}


@collector_paused()
def warm_up(game: Game, config: Config, hardware: Hardware) -> None:
    """The search comes last, since another process may be compiling it."""
    tiny = build(Config, flatten(config.model_dump()) | _TINY)
    if config.survey or config.net.custom:
        from rl.runs.warm_up_parts import warm_up_parts

        warm_up_parts(game, config, tiny, hardware)
        return
    compile_ahead.start()
    config = tiny.model_copy(update={"search": config.search})  # which may have a method's score
    trainer = make_trainer(game, build_network(game, config.net, 0), config, hardware, Cluster())
    make_evaluator(game, trainer.network, hardware, trainer.learner.stand_in, config.selfplay.integers)(game.initial(1))
    trainer.store(_any_sample(game))
    trainer.learn(0)
    compile_ahead.finish()
    trainer.iterate(0)


def _any_sample(game: Game) -> Samples:
    start = game.initial(1)
    return {
        "observation": game.observe(start).reshape(1, -1),
        "to_play": game.to_play(start),
        "actions": np.zeros((1, 1), np.int16),
        "policy": np.ones((1, 1), np.float32),
        "value": np.zeros(1, np.float32),
    }
