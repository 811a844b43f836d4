"""Tiny games whose boards have layers, missing cells or more than two players."""

from tests.tabletop import winner_takes_all

CELLS = [(row, column) for row in range(2) for column in range(2)]


class Towers:
    """Put a storey on one of four cells, which is then yours. Whoever builds a third storey wins."""

    all_moves = CELLS
    marks = ("0123", ".XOZ")

    def __init__(self, players=2):
        self.num_players = players

    def initial(self):
        return ((0, 0),) * 4

    def to_play(self, state):
        return sum(height for height, _ in state) % self.num_players

    def legal(self, state):
        return CELLS

    def step(self, state, move):
        cells = list(state)
        place = CELLS.index(move)
        cells[place] = (state[place][0] + 1, self.to_play(state) + 1)
        return tuple(cells)

    def outcome(self, state):
        height, owner = max(state)
        if height < 3:
            return None
        results = winner_takes_all(owner - 1, self.num_players)
        return results[0] if self.num_players == 2 else results

    def board_rows(self, state):
        return [state[:2], state[2:]]

    def move_cells(self, move):
        return [move]


class Crumbling(Towers):
    """`Towers` in which a cell with two storeys falls out of the board. Whoever makes the last one fall wins."""

    def legal(self, state):
        return [cell for cell, (height, _) in zip(CELLS, state, strict=True) if height < 2]

    def outcome(self, state):
        return None if self.legal(state) else -1

    def board_rows(self, state):
        return super().board_rows([cell if cell[0] < 2 else None for cell in state])


class Cross:
    """Players fill the five cells of a cross in turn. Whoever has its middle wins."""

    all_moves = [(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)]
    marks = ".XOZ"
    num_players = 3

    def initial(self):
        return (0,) * 5

    def to_play(self, state):
        return (5 - state.count(0)) % 3

    def legal(self, state):
        return [cell for cell, mark in zip(self.all_moves, state, strict=True) if not mark]

    def step(self, state, move):
        place = self.all_moves.index(move)
        return (*state[:place], self.to_play(state) + 1, *state[place + 1 :])

    def outcome(self, state):
        return None if 0 in state else winner_takes_all(state[2] - 1, 3)

    def board_rows(self, state):
        return [[None, state[0], None], list(state[1:4]), [None, state[4], None]]

    def move_cells(self, move):
        return [move]
