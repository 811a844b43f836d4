"""Warming up where a whole tiny iteration will not do: it would run the user's own code, or the game has no search."""

import numpy as np

from envs.game import Game
from rl.learn.cluster import Cluster
from rl.nets.build import build_network
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware
from rl.nets.network import Network
from rl.runs.trainers import make_trainer
from rl.search import compile_ahead
from rl.search.root import ROOT_EDGE, RootRule, empty_result
from rl.search.searcher import Searcher
from rl.search.simulate import ROW
from rl.settings.games import Config


def warm_up_parts(game: Game, config: Config, tiny: Config, hardware: Hardware) -> None:
    if not game.facts.hidden:
        compile_ahead.start()
        compile_ahead.finish()
        compile_search(Searcher(game, make_evaluator(game, Network()), config.search))
    elif not config.net.custom:
        make_trainer(game, build_network(game, tiny.net, 0), tiny, hardware, Cluster()).iterate(0)


def compile_search(searcher: Searcher) -> None:
    """Compile or load the kernels of its parts, by searching no positions. That never asks the network."""
    rows = np.zeros(0, ROW)
    root_edges = np.empty((0, 1), ROOT_EDGE)
    forest = searcher.trees.forest(searcher.trees.size + 1)
    selection = searcher.parts.selection
    selection.add_noise(forest, rows, root_edges, RootRule(1), None)
    searcher.simulate(rows, root_edges, simulations=1, at_once=1)
    selection.summarise(forest, rows, root_edges, RootRule(1), empty_result(0, 1, 0))
