import numba
import numpy as np

BOXES = np.array([0b000011000101, 0b000110001010, 0b011000010100, 0b110000101000])  # a bit for each line
LINES, LEAD, PLAYER = 0, 1, 2
ACROSS = [[(x, y), (x + 1, y)] for y in range(3) for x in range(2)]
DOWN = [[(x, y), (x, y + 1)] for y in range(2) for x in range(3)]


@numba.njit(nogil=True)
def step(states, actions):
    after = states.copy()
    for row in range(len(after)):
        state = after[row]
        line = 1 << actions[row]
        state[LINES] |= line
        closed = 0
        for box in BOXES:
            if box & line and box & state[LINES] == box:
                closed += 1
        state[LEAD] += -closed if state[PLAYER] else closed
        if not closed:
            state[PLAYER] = 1 - state[PLAYER]
    return after


class FastDots:
    """Dots and boxes again. Each method answers for a whole array of states."""

    batched = True
    num_actions = 12

    def initial(self, count):
        return np.zeros((count, 3), np.int64)

    def to_play(self, states):
        return states[:, PLAYER]

    def legal(self, states):  # a mask, [count, num_actions]
        return states[:, LINES, None] >> np.arange(12) & 1 == 0

    def step(self, states, actions):
        return step(states, actions)

    def outcome(self, states):  # 2 until the end
        return np.where(states[:, LINES] == 0xFFF, np.sign(states[:, LEAD]), 2)

    def observe(self, states):
        own_lead = np.where(states[:, PLAYER] == 0, states[:, LEAD], -states[:, LEAD])
        return np.hstack([~self.legal(states), own_lead[:, None] == np.arange(-4, 5)])

    def drawing(self, state, player):  # of one state
        shapes = [{"text": f"first player's lead: {state[LEAD]}", "at": (1, 2.3)}]
        for place, box in enumerate(BOXES):
            if box & state[LINES] == box:
                shapes.append({"rect": (place % 2, place // 2, 1, 1), "fill": "wheat", "stroke": None})
        for line, ends in enumerate(ACROSS + DOWN):
            colour = "black" if state[LINES] >> line & 1 else "gainsboro"
            shapes.append({"line": ends, "stroke": colour, "thickness": 0.07, "move": line})
        return shapes + [{"circle": (x, y, 0.07), "fill": "black"} for x in range(3) for y in range(3)]
