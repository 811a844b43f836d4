import numpy as np

# Each player has 16 places: 0 waits to enter, 1 to 14 are squares, and 15 is home. Squares 5 to 12 are shared.
HOME, PLAYER, ROLL = 15, 32, 33
ROSETTES = (4, 8, 14)
COLUMNS = (4, 3, 2, 1, 0, 0, 1, 2, 3, 4, 5, 6, 7, 7, 6, 5)


class Ur:
    """The Royal Game of Ur, by Finkel's rules. A move is the place that a piece leaves."""

    compiled = True
    num_actions = 15

    def __init__(self, pieces=7):
        self.pieces = pieces

    def initial(self):
        state = np.zeros(34, np.int8)  # how many pieces each player has at each place, the mover, and the roll
        state[0] = state[16] = self.pieces
        return state

    def to_play(self, state):
        return state[PLAYER]

    def chances(self, state):  # four dice, of which each shows 0 or 1
        if state[ROLL]:
            return None
        return [(0, 1 / 16), (1, 4 / 16), (2, 6 / 16), (3, 4 / 16), (4, 1 / 16)]

    def can_move(self, state, place, roll):
        own = 16 * state[PLAYER]
        other = 16 - own
        to = place + roll
        if state[own + place] == 0 or to > HOME:
            return False
        return to == HOME or not (state[own + to] or (to == 8 and state[other + to]))

    def legal(self, state):
        return [place for place in range(HOME) if self.can_move(state, place, state[ROLL])]

    def step(self, state, move):
        own = 16 * state[PLAYER]
        other = 16 - own
        after = state.copy()
        if state[ROLL] == 0:  # the move is a roll, and one that allows nothing loses the turn
            after[ROLL] = move
            if move == 0 or len(self.legal(after)) == 0:
                after[ROLL] = 0
                after[PLAYER] = 1 - state[PLAYER]
            return after
        to = move + state[ROLL]
        after[own + move] -= 1
        after[own + to] += 1
        if 5 <= to <= 12 and state[other + to]:
            after[other + to] = 0
            after[other] += 1
        after[ROLL] = 0
        if to not in ROSETTES:
            after[PLAYER] = 1 - state[PLAYER]
        return after

    def outcome(self, state):
        if state[HOME] == self.pieces:
            return 1
        return -1 if state[16 + HOME] == self.pieces else None

    def observe(self, state):
        own = 16 * state[PLAYER]
        other = 16 - own
        seen = np.zeros(36, np.int8)
        for place in range(16):
            seen[place] = state[own + place]
            seen[16 + place] = state[other + place]
        if state[ROLL]:
            seen[31 + state[ROLL]] = 1
        return seen

    def move_name(self, state, place):
        return f"{place or 'start'}-{'home' if place + state[ROLL] == HOME else place + state[ROLL]}"

    def chance_name(self, state, roll):
        return f"roll {roll}"

    def render(self, state):
        rows = [list("*...  *."), list("...*...."), list("*...  *.")]
        for player, place in zip(*np.nonzero(state[:32].reshape(2, 16)), strict=True):
            shared = 5 <= place <= 12
            rows[1 if shared else 2 * player][COLUMNS[place]] = "XO"[player] if 0 < place < HOME else " "
        counts = [f"  {mark}: {state[at]} to enter, {state[at + HOME]} home" for mark, at in (("X", 0), ("O", 16))]
        notes = [counts[0], f"  roll: {state[ROLL]}" if state[ROLL] else "", counts[1]]
        return "\n".join(" ".join(row) + note for row, note in zip(rows, notes, strict=True))

    def drawing(self, state, player):  # Python runs this, so it need not be code that compiles
        shapes = [{"text": f"Roll: {state[ROLL] or '-'}", "at": (4, 3.4)}]
        for place in range(1, HOME):
            for row in (1,) if 5 <= place <= 12 else (0, 2):
                look = {"fill": "goldenrod", "text": "✿"} if place in ROSETTES else {"fill": "wheat"}
                shapes.append({"rect": (COLUMNS[place], row, 1, 1), **look})
        for seat, place in zip(*np.nonzero(state[:32].reshape(2, 16)), strict=True):
            row = 1 if 5 <= place <= 12 else 2 * seat
            text = state[16 * seat + place] if place in (0, HOME) else None  # how many wait, or are home
            move = place if seat == state[PLAYER] and place < HOME else None
            shapes.append({"circle": (COLUMNS[place] + 0.5, row + 0.5, 0.38), "fill": seat, "text": text, "move": move})
        return shapes
