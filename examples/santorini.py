"""Santorini, by Gordon Hamilton, for two players and with no god powers.

python -m rl.train --game examples/santorini.py:Santorini --minutes 10
python -m rl.play --game examples/santorini.py:Santorini --web
"""

from itertools import product
from typing import NamedTuple

TOP = 3
DOME = 4
WORKERS = 2

STOREY = 0.16
"""How high one is drawn, in widths of a cell."""
WALLS = ["#cfcabd", "#e6e2d8", "#ffffff"]


class State(NamedTuple):
    heights: tuple[int, ...]
    """Row by row."""
    workers: tuple[frozenset[int], ...]
    """Each player's cells."""
    player: int
    winner: int | None = None


class Santorini:
    """Place two workers each. Then move one to a free cell beside it, at most one storey up, and build beside that.

    A fourth storey is a dome, which closes its cell. Climbing on to a third storey wins. Whoever cannot move loses.
    A move is (cell,) to place a worker, (start, end, site) for a turn, and (start, end) for the winning climb.
    `climb=2` is a house rule, for comparing variants.
    """

    marks = ("0123#", ".XO")

    def __init__(self, size=5, climb=1):
        self.size = size
        self.climb = climb
        self.cells = range(size * size)
        self.near = [[other for other in self.cells if self.distance(cell, other) == 1] for cell in self.cells]
        steps = [(start, end) for start in self.cells for end in self.near[start]]
        turns = [(start, end, site) for start, end in steps for site in self.near[end]]
        self.all_moves = [(cell,) for cell in self.cells] + steps + turns

    def distance(self, one, other):
        return max(abs(one // self.size - other // self.size), abs(one % self.size - other % self.size))

    def initial(self):
        return State(heights=(0,) * len(self.cells), workers=(frozenset(), frozenset()), player=0)

    def to_play(self, state):
        return state.player

    def steps(self, state):
        """Where the mover's workers can go."""
        taken = state.workers[0] | state.workers[1]
        for start in state.workers[state.player]:
            highest = min(state.heights[start] + self.climb, TOP)
            for end in self.near[start]:
                if end not in taken and state.heights[end] <= highest:
                    yield start, end

    def legal(self, state):
        heights = state.heights
        taken = state.workers[0] | state.workers[1]
        if len(taken) < 2 * WORKERS:
            return [(cell,) for cell in self.cells if cell not in taken]
        moves = []
        for start, end in self.steps(state):
            if heights[end] == TOP:
                moves.append((start, end))
                continue
            for site in self.near[end]:
                if heights[site] < DOME and (site == start or site not in taken):
                    moves.append((start, end, site))
        return moves

    def step(self, state, move):
        player = state.player
        workers = list(state.workers)
        if len(move) == 1:
            workers[player] |= {move[0]}
            has_placed_all = len(workers[player]) == WORKERS
            return State(state.heights, tuple(workers), 1 - player if has_placed_all else player)

        workers[player] = workers[player] - {move[0]} | {move[1]}
        if len(move) == 2:
            return State(state.heights, tuple(workers), 1 - player, winner=player)
        heights = list(state.heights)
        heights[move[2]] += 1
        return State(tuple(heights), tuple(workers), 1 - player)

    def outcome(self, state):
        if state.winner is not None:
            return -1 if state.winner else 1
        # Whoever can move can also build, on the cell that they left.
        is_stuck = len(state.workers[1]) == WORKERS and not any(self.steps(state))
        if is_stuck:
            return 1 if state.player else -1
        return None

    def board_rows(self, state):
        """A cell has two layers: its height, and whose worker stands there."""
        cells = [(height, 0) for height in state.heights]
        for player, workers in enumerate(state.workers):
            for cell in workers:
                cells[cell] = (state.heights[cell], player + 1)
        return [cells[first : first + self.size] for first in self.cells[:: self.size]]

    def move_cells(self, move):
        return [divmod(cell, self.size) for cell in move]

    def drawing(self, state, player):
        shapes = []
        for index in range(self.size):
            shapes.append({"text": chr(ord("a") + index), "at": (index + 0.5, -0.16), "size": 0.18})
            shapes.append({"text": index + 1, "at": (-0.16, index + 0.5), "size": 0.18})
        for row, column in product(range(self.size), repeat=2):
            cell = row * self.size + column
            height = state.heights[cell]
            shapes.append({"rect": (column, row, 1, 1), "fill": "#9cc27a", "stroke": "#5f8a48", "cell": (row, column)})
            ground = row + 0.93
            shapes += tower(column + 0.5, ground, height)
            for seat, workers in enumerate(state.workers):
                if cell in workers:
                    shapes += worker(column + 0.5, ground - STOREY * height, seat)
        return shapes


def tower(x, ground, height):
    """Seen from the side: each storey is narrower than the one below."""
    shapes = []
    if height == DOME:
        shapes.append({"circle": (x, ground - STOREY * TOP, 0.25), "fill": "royalblue"})
    for storey, colour in enumerate(WALLS[:height]):
        width = 0.86 - 0.14 * storey
        shapes.append({"rect": (x - width / 2, ground - STOREY * (storey + 1), width, STOREY), "fill": colour})
    return shapes


def worker(x, feet, seat):
    body = [(x - 0.19, feet), (x - 0.07, feet - 0.27), (x + 0.07, feet - 0.27), (x + 0.19, feet)]
    head = (x, feet - 0.33, 0.1)
    return [{"polygon": body, "fill": seat}, {"circle": head, "fill": seat}]
