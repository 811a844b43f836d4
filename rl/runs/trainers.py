"""Putting a trainer together from the parts that suit the game and the machine. Each is imported when chosen."""

import os
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from envs.game import Game
from rl.learn import replay
from rl.learn.cluster import Cluster
from rl.learn.learner import Learner
from rl.learn.selfplay import SelfPlay
from rl.learn.trainer import Trainer
from rl.nets.evaluator import make_evaluator
from rl.nets.hardware import Hardware
from rl.nets.network import Network
from rl.search import searcher
from rl.settings.games import Config
from rl.threads import Split, Workers


def make_trainer(
    game: Game, network: Network, config: Config, hardware: Hardware, cluster: Cluster, state: Any = None
) -> Trainer:
    """One rank's trainer. `state` is what an earlier one's `state()` gave, to go on from."""
    cluster.refuse_other_rules(game)
    facts = game.facts
    on_cpu = hardware.device == "cpu"
    split = Split(1, 1)
    if config.threads > 1 or state is not None:
        from rl.runs.split import choose_split, resumed_split

        fresh = choose_split(config, on_cpu, facts)
        split = fresh if state is None else resumed_split(state["split"], on_cpu)
    self_play: Any = SelfPlay
    if facts.chance or facts.hidden or (facts.several and facts.small):
        from rl.runs.other_self_play import self_play_for

        self_play = self_play_for(game, config.selfplay, facts.hidden)
    rules = game.for_self_play(large=config.survey == "large")

    streams = np.random.SeedSequence(config.seed, spawn_key=(cluster.rank,)).spawn(1 + split.games)
    random, *game_randoms = map(np.random.default_rng, streams)
    workers = Workers(min(config.threads, split.threads))
    make_learner = config.learn.code or _kind_of_learner(network)
    learner = make_learner(network, config.learn, hardware, split.batch, workers, cluster)
    parts = replay.Replay(game, config.learn), learner, config, random, split

    count = config.selfplay.games
    if split.games == 1 and not split.overlap:
        evaluate = make_evaluator(rules, network, hardware, learner.stand_in, config.selfplay.integers)
        games = self_play(rules, evaluate, config.search, config.selfplay, count, game_randoms[0])
        trainer = Trainer(games, *parts)
    else:
        from rl.parallel.plan import Plan
        from rl.runs.parallel_trainers import parallel_trainer

        plan = Plan(rules, network, learner.stand_in, hardware, config, count, random, self_play)
        trainer = parallel_trainer(plan, game_randoms, workers, split.overlap, parts, facts.user, facts.slowness)
    if state is not None:
        trainer.restore(state)
    return trainer


def _kind_of_learner(network: Network) -> type[Learner]:
    if network.sparse_table() is None:
        return Learner
    from rl.learn.table_learner import TableLearner

    return TableLearner


def join_cluster() -> AbstractContextManager[Cluster]:
    """The cluster that `torchrun` describes in the environment, if it started this process."""
    restarted = os.environ.get("TORCHELASTIC_RESTART_COUNT", "0") != "0"
    if int(os.environ.get("WORLD_SIZE", "1")) == 1 or "MASTER_ADDR" not in os.environ:
        return nullcontext(Cluster(restarted=restarted))
    from rl.parallel.ranks import join_ranks

    return join_ranks(restarted)


def check_sizes(game: Game, config: Config) -> None:
    """Refuse settings that need too much memory, before any is allocated, and then a method that fails at once."""
    if game.facts.hidden:
        from rl.runs.hidden_checks import check_hidden

        check_hidden(game, config)
        return
    searcher.check_size(game, config.selfplay.games, config.selfplay.simulations)
    searcher.check_size(game, 1, config.judge.simulations)
    replay.check_size(game, config.learn.replay_size)
    replay.check_size(game, config.selfplay.games * config.selfplay.moves, "selfplay.games x selfplay.moves")
    if config.method:
        from rl.method.rehearsal import rehearse

        rehearse(game, config)
