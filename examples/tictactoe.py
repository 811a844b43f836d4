"""Tic-tac-toe as a plain class, with its symmetries: python -m rl.train --game tictactoe.py:TicTacToe"""

import numpy as np

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
CELLS = np.arange(9).reshape(3, 3)
IMAGES = [np.rot90(board, turns).ravel() for board in (CELLS, CELLS.T) for turns in range(4)]


class TicTacToe:
    num_actions = 9
    symmetries = [([*cells, *(cells + 9)], cells) for cells in IMAGES]

    def initial(self):
        return "........."

    def to_play(self, state):
        return 1 - state.count(".") % 2

    def legal(self, state):
        return [cell for cell in range(9) if state[cell] == "."]

    def step(self, state, action):
        return state[:action] + "XO"[self.to_play(state)] + state[action + 1 :]

    def outcome(self, state):
        for a, b, c in LINES:
            if state[a] == state[b] == state[c] != ".":
                return 1 if state[a] == "X" else -1
        return None if "." in state else 0

    def observe(self, state):
        return [[cell == mark for cell in state] for mark in ("OX" if self.to_play(state) else "XO")]

    def render(self, state):
        return "\n".join(state[row : row + 3] for row in (0, 3, 6))

    def drawing(self, state, player):
        shapes = []
        for cell, mark in enumerate(state):
            square = {"rect": (cell % 3, cell // 3, 1, 1), "fill": "white", "move": cell}
            shapes.append(square if mark == "." else square | {"text": mark, "ink": "XO".index(mark)})
        return shapes
