"""Choosing a game's preset and fitting it to the game, by the rules in configs/fitting/rules.toml."""

import tomllib
from collections.abc import Mapping
from typing import Any

from envs.game import Game
from rl.settings import PRESETS
from rl.settings.base import flatten, read_preset

RULES = tomllib.loads((PRESETS / "fitting" / "rules.toml").read_text(encoding="utf-8"))

FEW_MOVES = 20


class Traits:
    """What the rules may ask of a game, and of a run's budget."""

    def __init__(self, game: Game) -> None:
        facts = game.facts
        self.game = game
        self.core_minutes = 0.0
        """The minutes times the threads. It is 0 for a budget in iterations."""
        self.built_in = not facts.adapted
        self.in_python = facts.in_python
        self.slowness = facts.slowness
        self.slow = facts.slowness > 1
        self.small = facts.small
        self.classic = facts.classic
        self.chance = facts.chance
        self.scores = facts.scores
        self.several = facts.several
        self.hidden = facts.hidden
        self.encoded = bool(game.encoding())
        self.reads_state = self.encoded or self.several  # whether it gets net.kind = "state"
        self.in_a_row = facts.in_a_row is not None
        self.cells = facts.board.rows * facts.board.columns if facts.board else 0
        self.stones_drop = facts.board is not None and facts.board.gravity
        self.swaps_colours = facts.colour_swap is not None
        self.shows_board = facts.shown_grid is not None
        self.shows_legal = facts.shows_legal
        self.preset: str = next(choice["preset"] for choice in RULES["choices"] if self.fit(choice["when"]))

    @property
    def shows_marks(self) -> bool:
        """Whether the observation can be read as a board. That takes some random games to find out."""
        from rl.nets.sparse.marks import read_marks

        return read_marks(self.game) is not None

    @property
    def has_marks(self) -> bool:
        """The same, were the network shown the game's board."""
        from rl.nets.sparse.marks import read_marks

        return read_marks(self.game.showing_board(True)) is not None

    @property
    def turns_pieces_over(self) -> bool:
        from rl.nets.sparse.marks import read_marks

        marks = read_marks(self.game)
        return marks is not None and marks.mean_turned > 0.5

    @property
    def few_moves(self) -> bool:
        from rl.nets.positions import usual_choice

        return usual_choice(self.game) <= FEW_MOVES

    @property
    def views_recur(self) -> bool:
        from rl.learn.regret.recurring import views_recur

        return views_recur(self.game)

    def fit(self, when: Mapping[str, Any]) -> bool:
        """The conditions are tried in order, so a costly one is asked only if those before it hold."""
        return all(self._holds(name, wanted) for name, wanted in when.items())

    def _holds(self, name: str, wanted: Any) -> bool:
        if name == "cells_at_most":
            return self.cells <= wanted
        if name == "core_minutes_at_least":
            return self.core_minutes >= wanted
        value = getattr(self, name)
        return value in wanted if isinstance(wanted, list) else value == wanted


def preset_for(game: Game) -> str:
    """The name of the preset that `game` gets."""
    return Traits(game).preset


def fitted_preset(game: Game, threads: int, minutes: float | None = None) -> dict[str, Any]:
    """The game's preset as flat settings, with every change that fits the game and the `minutes`, or its own."""
    traits = Traits(game)
    settings = read_preset(traits.preset)
    traits.core_minutes = threads * (settings.get("minutes", 0) if minutes is None else minutes)
    for change in RULES["changes"]:
        if not traits.fit(change["when"]):
            continue
        settings |= flatten(change.get("set", {}))
        if "work_out" in change:
            from rl.runs.formulas import work_out

            settings |= work_out(change["work_out"], game, traits.slowness, threads, settings)
    return settings


def fitted_as_asked(game: Game, asked: Mapping[str, Any], cores: int) -> dict[str, Any]:
    """The same for the settings that were `asked` for, which are not checked yet. `cores` stands for no `threads`."""
    threads = asked.get("threads")
    minutes = asked.get("minutes")
    threads = threads if isinstance(threads, int) and threads > 0 else cores
    return fitted_preset(game, threads, minutes if isinstance(minutes, int | float) else None)
