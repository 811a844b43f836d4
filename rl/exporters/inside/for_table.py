"""The user's class as the `Rules` of rl/web/rules.py, from which the page is told the game. A state is a `Position`."""

from collections.abc import Iterable, Sequence
from typing import Any

from envs.adapters.plain.drawer import Drawer
from envs.adapters.plain.members import brief
from envs.adapters.plain.view_text import view_parts
from envs.shapes import Shape
from envs.text import printable
from rl.exporters.inside.board import ClassBoard
from rl.exporters.inside.positions import Position
from rl.exporters.inside.rules import ClassRules
from rl.web.drawings import drawings_json


class ForTable:
    def __init__(self, rules: ClassRules, board: ClassBoard | None) -> None:
        self.num_players = rules.members.num_players
        self._rules = rules
        self._board = None if rules.hidden else board  # one board for all players could show what some must not see
        self._start = Position(rules, rules.initial(), played=0)
        self._drawer = Drawer(rules, self._board)

    def initial(self) -> Position:
        return self._start

    def step(self, state: Position, move: int) -> Position:
        return state.followed_by(move)

    def to_play(self, state: Position) -> int:
        return state.to_play

    def chances(self, state: Position) -> dict[int, float]:
        return state.chances

    def legal(self, state: Position) -> list[int]:
        return state.legal

    def outcome(self, state: Position) -> Any:
        return state.outcome

    def labels(self, state: Position, moves: Sequence[int]) -> list[str]:
        return [state.labels[move] for move in moves]

    def limit(self, state: Position, moves_played: int) -> dict[str, str]:
        if not state.limit:
            return {}
        return {"limit": state.limit, "limit_text": self._rules.description.limit_texts[state.limit]}

    def view(self, state: Position, seat: int) -> list[tuple[str, str]]:
        return view_parts(self._rules.view(state.state, seat))

    def picture(self, state: Position, before: Position, seat: int, actions: Iterable[int]) -> dict[str, Any]:
        picture = {"text": self._text(state, seat)}
        if self._drawing(self._start, seat):
            seats = [seat] if self._rules.hidden else range(self.num_players)
            now = [self._drawing(state, each) for each in seats]
            then = [self._drawing(before, each) for each in seats]
            return picture | drawings_json(now, then, {action: self._drawer.cells(action) for action in actions})
        if self._board is None:
            return picture
        cells = self._board.top_marks(state.state)
        earlier = self._board.top_marks(before.state)
        return picture | {
            "cells": cells,
            "last": [cell for cell, mark in enumerate(cells) if mark != earlier[cell]],
            "won": [],
            "clicks": {action + 1: self._board.layout.move_cells[action] for action in actions},
        }

    def _drawing(self, state: Position, seat: int) -> list[Shape]:
        return self._drawer.draw(state.state, seat, state.legal if seat == state.to_play else [])

    def _text(self, state: Position, seat: int) -> str:
        if self._rules.hidden:
            return "\n".join(f"{label}: {text}" if label else text for label, text in self.view(state, seat))
        if self._rules.has("render"):
            return printable(self._rules.render(state.state))
        return self._board.text(state.state) if self._board else brief(state.state)
