"""What every adapted game shares: the facts of its rules, its count of moves, and what a network sees of it."""

import copy
import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from envs.adapters.identity.rules_digest import changed_rules, rules_digest
from envs.adapters.plain.state_encoding import StateEncoding
from envs.adapters.rules import Rules
from envs.arrays import Array
from envs.board import Grid
from envs.facts import Facts, Survey, Symmetry
from envs.game import Game


class AdaptedGame(Game):
    """The observation is the rules' own numbers, the planes of their board, or both, flat and with the planes first."""

    origin: Literal["class", "openspiel", "pettingzoo"] = "class"
    in_python: bool

    def __init__(self, name: str, rules: Rules, symmetries: Sequence[Symmetry], counted: bool) -> None:
        self.name = name
        self.rules = rules
        self.listed_symmetries = symmetries
        self.counted = counted
        self.num_players = rules.num_players
        self.scale = rules.scale
        self.num_actions = rules.num_actions
        self.max_legal = rules.num_actions
        self.max_moves = rules.max_moves
        self.unlimited = rules.unlimited
        self.survey = Survey()
        self.slowness = 1
        self.shows_board = rules.layout is not None and not rules.observes
        self.state_encoding: StateEncoding | None = None
        """For a class that gives the network nothing, it takes the place of the rules' own numbers."""
        self.check_for_hidden: Callable[[Any, bool], None] | None = None
        """Only the user's rules need one. OpenSpiel says which of its games hide something."""
        self._outcome_type = np.int8 if self.scale.score_range is None else np.float64

    @property
    def facts(self) -> Facts:
        layout = self.rules.layout
        return Facts(
            players=self.num_players,
            chance=self.rules.has_chance,
            scores=self.scale.score_range is not None,
            several=self.scale.several,
            hidden=self.rules.hidden,
            origin=self.origin,
            user=self.rules.instance,
            in_python=self.in_python,
            slowness=self.slowness,
            survey=self.survey,
            counted=self.counted,
            unlimited=self.unlimited,
            grid=self.grid,
            shown_grid=self.grid if self.shows_board else None,
            planes_shape=layout.planes_shape if layout and self.shows_board else self.own_planes_shape,
        )

    @property
    def own_planes_shape(self) -> tuple[int, ...]:
        """Of the part of the rules' own numbers that may be read as a board."""
        return self.observation_shape

    @property
    def grid(self) -> Grid | None:
        return self.rules.layout.grid(self.board_cells) if self.rules.layout else None

    @property
    def observation_shape(self) -> tuple[int, ...]:  # type: ignore[override]
        if self.state_encoding:
            return (self.state_encoding.encoder.size,)
        if self.rules.layout and self.shows_board and self.rules.observes:
            return (math.prod(self.rules.layout.planes_shape) + math.prod(self.rules.observation_shape),)
        return self.rules.observation_shape

    def observe(self, states: Array) -> Array:
        if self.rules.layout and not self.rules.observes:
            return self.rules.layout.planes(self.board_cells(states))
        return self.with_board(states, self.own_numbers(states))

    def with_board(self, states: Array, own_numbers: Array) -> Array:
        """The observations of `states`, given the rules' own numbers for them."""
        if not (self.rules.layout and self.shows_board):
            return own_numbers
        parts = [self.rules.layout.planes(self.board_cells(states)), own_numbers]
        return np.hstack([part.reshape(len(states), math.prod(part.shape[1:])) for part in parts])

    @cached_property
    def symmetries(self) -> Sequence[Symmetry]:  # type: ignore[override]
        """Those that the class lists for its observation. Where the network sees the board, they are looked for."""
        if self.state_encoding:
            return [Symmetry(np.arange(*self.observation_shape), np.arange(self.num_actions))]
        lists_the_boards = len(self.listed_symmetries) > 1 and not self.rules.observes
        if not self.shows_board or lists_the_boards:
            return self.listed_symmetries
        from envs.adapters.measure.board_symmetries import find_symmetries

        return find_symmetries(self)

    def showing_board(self, wanted: bool) -> Self:
        """Only rules with both a board and numbers of their own have a choice."""
        if wanted == self.shows_board or not (self.rules.layout and self.rules.observes):
            return self
        other = self._with_other_observation()
        other.shows_board = wanted
        return other

    def encoding(self) -> str:
        return self.state_encoding.encoder.text if self.state_encoding else ""

    def with_encoding(self, stored: str) -> Self:
        if not self.state_encoding or stored == self.state_encoding.stored:
            return self
        return self.encoded_by(StateEncoding(self.rules, self.slowness, stored))

    def encoded_by(self, encoding: StateEncoding) -> Self:
        other = self._with_other_observation()
        other.state_encoding = encoding
        return other

    def _with_other_observation(self) -> Self:
        other = copy.copy(self)
        for derived in ("symmetries", "uncounted"):
            vars(other).pop(derived, None)
        return other

    @property
    @abstractmethod
    def uncounted(self) -> "AdaptedGame":
        """The same rules with no count of moves. Its keys are those of this game's states at a count of 0."""

    def without_count(self, states: Array) -> tuple[Game, Array]:
        return self.uncounted, self.uncounted.with_moves_played(states, np.zeros(len(states), np.int64))

    def out_of_moves(self, states: Array) -> Array:
        if self.counted and not self.unlimited:
            return self.at_limit(states)
        return super().out_of_moves(states)

    def cut_off(self, states: Array) -> Array:
        if self.unlimited:
            return self.at_limit(states)
        return super().cut_off(states)

    def move_cells(self, action: int) -> list[tuple[int, int]]:
        rules: Any = self.rules
        return rules.drawer.cells(action) if self.origin == "class" else []

    def rules_digest(self) -> dict[str, str]:
        return rules_digest(self)

    def changed_rules(self, saved: Mapping[str, str]) -> list[str]:
        return changed_rules(saved, self)

    def refuse_hidden_information(self, with_board: bool = True) -> None:
        if self.check_for_hidden:
            self.check_for_hidden(self, with_board)

    def take_measures(self, other: "AdaptedGame") -> None:
        """Take over what was found out and chosen for another form of the same rules."""
        self.origin = other.origin
        self.check_for_hidden = other.check_for_hidden
        self.slowness = other.slowness
        self.shows_board = other.shows_board
        self.state_encoding = other.state_encoding
        self.max_moves = other.max_moves

    @abstractmethod
    def at_limit(self, states: Array) -> Array:
        """`[B]` bool: the games that have reached `max_moves`, and that nothing else has ended."""

    @abstractmethod
    def own_numbers(self, states: Array) -> Array:
        """What the rules' `observe` gives."""

    @abstractmethod
    def board_cells(self, states: Array) -> Array:
        """uint8 `[B, *BoardLayout.shape]`."""
