"""Training on a game, as a `Job` for the loop: the trainer's reports become curves, and the judge adds its own."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.game import Game
from envs.gym_parts import first_turns
from envs.text import one_line
from rl.console.progress import waiting
from rl.learn.trainer import Trainer
from rl.nets.build import build_network
from rl.nets.hardware import Hardware
from rl.players.network_in_training import NetworkInTraining
from rl.runs import advice
from rl.runs.curves import status_figures, training_points
from rl.runs.job_parts import choose_parts
from rl.runs.loop import Scalars
from rl.store.checkpoint import as_arrays
from rl.store.run import RunFolder


class GameJob:
    """Lives on rank 0. The other ranks do as it says. `net` is the class of a custom network, as the user gave it."""

    def __init__(self, game: Game, trainer: Trainer, hardware: Hardware, folder: RunFolder, net: Any) -> None:
        self.game = game
        self.trainer = trainer
        self.config = trainer.config
        self.folder = folder
        self.net = net
        self.network = NetworkInTraining(game, trainer.network, hardware, self.config)
        with waiting("Setting up the judge"):
            self.parts = choose_parts(game, self.config, self.network, self._allows_proofs())
        self.monitor = self.parts.monitor
        self.latest = Scalars()
        """The newest point of each curve."""
        self.last_judgement = Scalars()
        self.iteration = 0
        self.counters = Scalars(seconds=0.0, cpu_seconds=0.0, games=0, simulations=0)
        self.phases = dict.fromkeys(advice.PHASES, 0.0)
        """Seconds, since this process took up the run."""
        self.simulations = 0
        """Since then too."""
        if folder.resumed:
            self.iteration = folder.resumed["iteration"]
            self.counters = folder.resumed["state"]["counters"]
            judged = folder.resumed["state"].pop("judge", None)
            if self.monitor and judged:
                self.monitor.restore(judged)

    def iterate(self, progress: float) -> Scalars:
        played, learned = self.trainer.iterate(self.trainer.cluster.broadcast(progress))
        self.counters["games"] += played.games
        self.counters["simulations"] += played.simulations
        for name in ("worker_cpu_seconds", "out_of_moves", "unfinished"):  # most runs have none of these
            if amount := getattr(played, name):
                self.counters[name] = self.counters.get(name, 0) + amount
        self.simulations += played.simulations
        points = training_points(played, learned, self.parts.per_game)
        for phase in self.phases:
            self.phases[phase] += points[f"speed/{phase}_seconds"]
        return points

    def judge(self, scalars: Scalars, last: bool) -> Scalars:
        seconds = self.counters["seconds"]
        if self.monitor and (last or self.monitor.is_due(self.iteration, seconds)):
            self.last_judgement = self.monitor.measure(self.network.now(), self.iteration, seconds)
            scalars = scalars | self.last_judgement
        picture_every = max(self.config.judge.every, self.config.checkpoints.snapshot_every)
        if self.monitor and (last or self.iteration % picture_every == 0):
            self.folder.metrics.image(self.iteration, "opening_policy", self._opening_picture())
        self.latest |= scalars
        return scalars

    def weights(self) -> dict[str, Any]:
        return self.trainer.weights

    def state(self) -> dict[str, Any]:
        self.trainer.cluster.broadcast("send your state")
        ranks = self.trainer.cluster.gather(as_arrays(self.trainer.state()))
        return {"counters": self.counters, "judge": self.monitor and self.monitor.state(), "ranks": ranks}

    def status(self) -> str:
        figures = status_figures(self.latest, self.monitor.margins if self.monitor else {})
        return "  ".join([f"{self.counters['games']:,} games", *figures])

    def summary(self) -> str:
        """What was done, for a person."""
        steps = "simulations" if self.parts.searches else "sampled moves"
        lines = ["Played {games:,} games, {simulations:,} {0}, in {seconds:.1f} s.".format(steps, **self.counters)]
        if self.config.from_games:
            lines.append(f"This run began by learning from the games in {one_line(self.config.from_games)}.")
        if "out_of_moves" in self.counters or "unfinished" in self.counters:
            from rl.reports.limits import self_play_notes

            lines += self_play_notes(self.counters, self.game.max_moves)
        return "\n".join(lines)

    def conclusion(self) -> tuple[str, list[str]]:
        """For a finished run: the `summary` with how good the result is, and the flags of the match to play next."""
        with waiting("Playing the untrained network"):
            lines = [self.summary(), *self._verdict(), *self._did_it_work()]
            return "\n".join(lines), self._next_match()

    def _allows_proofs(self) -> bool:
        if not self.folder.resumed:  # a new run has been checked
            return True
        from rl.runs.exactness import allows_proofs

        return allows_proofs(self.game)

    def _opening_picture(self) -> Array:
        state, _ = first_turns(self.game, 1, np.random.default_rng(0))
        player = self.network.now()
        if player.mixed:
            return self.parts.draw_policy(state, player.probabilities(state, self.game.num_actions)[0])
        result = next(player.search(state))
        return self.parts.draw_policy(state, result.by_action(result.prior, self.game.num_actions)[0])

    def _verdict(self) -> Iterator[str]:
        if self.monitor is None:
            return
        who = "The network with its look-ahead and no search" if self.config.search.lookahead else "The network alone"
        if verdict := self.monitor.verdict():
            yield f"{who} {verdict}."
        else:
            yield "The network was not judged: a match takes longer than the judge's share of so short a run."

    def _did_it_work(self) -> Iterator[str]:
        """Sentences on the result against the untrained network, and on where the time went."""
        config = self.config
        seconds = self.counters["seconds"]
        untrained = build_network(self.game, config.net, config.seed, self.net, self.trainer.weights)
        control = NetworkInTraining(self.game, untrained, Hardware(), config).now()
        result, has_learned = self.parts.control.play(self.network.now(), control, max(2.0, seconds / 40))
        is_perfect = advice.has_nothing_to_gain(self.last_judgement)
        yield f"Against the untrained network, with no search on either side, {result}."
        # An equilibrium need not beat a weak player, and its exploitability says what it has learned.
        if not (has_learned or is_perfect or "exploitability/mean" in self.last_judgement):
            yield "Nothing has been learned yet: that is no better than luck could do."
        if self.simulations:
            yield advice.time_spent(self.phases, self.parts.searches)
        if self.simulations and not is_perfect:
            from rl.runs.best_change import best_change

            yield best_change(config, self.phases, seconds / 60, self.parts.could_compile)

    def _next_match(self) -> list[str]:
        exactly = self.parts.exactly
        if exactly.has_table:
            return ["--vs", "minimax"]
        from rl.runs.next_match import cost_of, suggested_match

        cost = cost_of(self.config, self.simulations, self.phases, exactly.judge.positions_searched)
        return suggested_match(self.game, exactly.solver, cost)
