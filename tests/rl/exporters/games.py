"""Classes whose observation Nought makes, and which a page or a module therefore has to make too."""

from tests.tabletop import DiceRace


class Mounds:
    """A move raises a cell and leaves its maker's flag there. The board has two layers, and no middle."""

    num_actions = 3
    marks = (".12", " ab")

    def initial(self):
        return ((0, 0),) * 3

    def to_play(self, state):
        return sum(height for height, _ in state) % 2

    def legal(self, state):
        return [cell for cell in range(3) if state[cell][0] < 2]

    def step(self, state, move):
        return (*state[:move], (state[move][0] + 1, self.to_play(state) + 1), *state[move + 1 :])

    def outcome(self, state):
        return None if self.legal(state) else 3 - 2 * state[0][1]

    def board_rows(self, state):
        return [[state[0], None], [state[1], state[2]]]

    def move_cells(self, move):
        return [[(0, 0), (1, 0), (1, 1)][move]]


class EncodedRace(DiceRace):
    observe = None
