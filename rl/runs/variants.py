"""Comparing variants of a game: training each for the same time, unless that has been done, and playing each."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from envs.errors import UserError
from envs.game import Game
from envs.registry import make_game
from rl.console.messages import say
from rl.console.progress import progress_bar, waiting
from rl.judge.traits import Trait, traits_of
from rl.nets.hardware import torch_threads, usable_cores
from rl.players.strength import Strength
from rl.reports.variants.figures import compare_variants
from rl.runs import training
from rl.runs.edited_rules import rules_change
from rl.runs.evaluation_parts import parts_for
from rl.runs.model import load_model
from rl.store import folders, layout
from rl.store.outputs import Outputs

MOST_VARIANTS = 26

SIMULATIONS_WITHOUT_CHANCE = 50
"""A network alone would play one game over and over. A search knows which other moves are about as good."""


@dataclass(frozen=True)
class Training:
    """What each variant gets. None starts from another's weights, which would give it the longer training."""

    minutes: float
    seeds: int = 1
    threads: int | None = None
    start_from: str | None = None
    """A run from which they all begin."""

    def overrides(self) -> dict[str, Any]:
        given = {"minutes": self.minutes, "threads": self.threads, "start_from": self.start_from}
        return {name: value for name, value in given.items() if value is not None}


def variants_report(
    specs: Sequence[Any], budget: Training, games: int, simulations: int | None = None, outputs: Outputs | None = None
) -> dict[str, Any]:
    """`specs` are as for `--game`, and the first is what the others are compared with."""
    if not 2 <= len(specs) <= MOST_VARIANTS:
        raise UserError(f"--variants needs 2 to {MOST_VARIANTS} games, such as 'game.py:Game' 'game.py:Game(goal=4)'")
    # A mistake in the last variant must not wait for the training of all the others.
    with waiting("Checking the variants"), (outputs or Outputs()).loading():
        all_parts = [parts_for(make_game(spec)) for spec in specs]
        for parts in all_parts:
            parts.check_strength(simulations, None)
            parts.game.refuse_hidden_information()
    if simulations is None:
        simulations = 0 if any(parts.games_vary for parts in all_parts) else SIMULATIONS_WITHOUT_CHANCE

    described = []
    measured = []
    for spec, parts in zip(specs, all_parts, strict=True):
        runs = [_trained(spec, parts.game, budget, seed) for seed in range(budget.seeds)]
        traits = [_played(run, spec, Strength(simulations), games, seed) for seed, run in enumerate(runs)]
        measured.append(traits)
        variant = {"game": parts.game.name, "players": parts.game.num_players, "runs": list(map(str, runs))}
        described.append(variant | {"independent_games": min(each["length"].samples for each in traits)})
    setting = {"minutes": budget.minutes, "seeds": budget.seeds, "games": games, "sims": simulations}
    return {"variants": described} | setting | compare_variants(measured)


def _trained(spec: Any, game: Game, budget: Training, seed: int) -> Path:
    folder = _folder_for(game, budget, seed)
    overrides = {"game": spec, "seed": seed} | budget.overrides()
    outcome = training.train(None, overrides, folder, resume=folder.exists())
    if outcome is None:
        raise UserError("variants are compared in one process, and not under torchrun")
    if outcome.stop:
        say("Stopped and saved. The same command goes on from here.")
        raise SystemExit(outcome.stop.exit_status)
    if outcome.summary:
        say(outcome.summary + "\n")
    return folder


def _folder_for(game: Game, budget: Training, seed: int) -> Path:
    """That which `rl.train` gives such a run, so that either command finds the other's."""
    name = layout.run_name(game.name, budget.overrides(), seed)
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    candidates = (layout.RUNS / name for name in names)
    return next(folder for folder in candidates if not folder.exists() or _is_such_a_run(folder, game, budget))


def _is_such_a_run(folder: Path, game: Game, budget: Training) -> bool:
    """Not if it has been extended, if its rules have been edited, or if another game has the same folder's name."""
    saved = folders.saved_settings(folder)
    wanted = {"game": game.name, "minutes": budget.minutes, "threads": budget.threads or usable_cores()}
    if any(saved.get(key) != value for key, value in wanted.items()) or not layout.checkpoints(folder, layout.STATE):
        return False
    _, checkpoint = folders.open_latest(folder, layout.GAME_RUN)
    return not rules_change(checkpoint, game)


def _played(run: Path, spec: Any, strength: Strength, games: int, seed: int) -> dict[str, Trait]:
    model = load_model(run, spec)
    scales = parts_for(model.game).balance(None)
    with torch_threads(1), progress_bar(f"Playing {model.game.name}"):
        return traits_of(scales, model.player(strength.simulations), strength, games, seed)
