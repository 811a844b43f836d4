from itertools import combinations


class ShutTheBox:
    """Roll two dice, and shut tiles that add up to the roll. When none do, you score the tiles that you have shut."""

    num_players = 1

    def __init__(self, tiles=9):
        self.tiles = frozenset(range(1, tiles + 1))
        self.score_range = (0, sum(self.tiles))
        groups = (group for size in range(1, 5) for group in combinations(sorted(self.tiles), size))
        self.all_moves = [group for group in groups if 2 <= sum(group) <= 12]

    def initial(self):
        return (self.tiles, 0)  # the open tiles, and the roll or 0

    def chances(self, state):  # an event is the roll less one, so that it is typed and shown as the roll
        return None if state[1] else [(roll - 1, (6 - abs(roll - 7)) / 36) for roll in range(2, 13)]

    def legal(self, state):
        return [group for group in self.all_moves if sum(group) == state[1] and state[0].issuperset(group)]

    def step(self, state, move):
        return (state[0].difference(move), 0) if state[1] else (state[0], move + 1)

    def outcome(self, state):
        stuck = not state[0] or (state[1] and not self.legal(state))
        return sum(self.tiles - state[0]) if stuck else None

    def observe(self, state):
        return [tile in state[0] for tile in sorted(self.tiles)] + [state[1] == roll for roll in range(2, 13)]

    def move_name(self, state, group):
        return "shut " + "+".join(map(str, group))

    def render(self, state):
        tiles = " ".join(str(tile) if tile in state[0] else "-" for tile in sorted(self.tiles))
        return tiles + (f"   roll: {state[1]}" if state[1] else "")

    def move_cells(self, group):  # click its tiles, from the lowest up
        return [(0, tile) for tile in group]

    def drawing(self, state, player):
        open_tiles, roll = state
        shapes = [{"text": f"Roll: {roll or '-'}", "at": (len(self.tiles) / 2 + 1, 2.4), "size": 0.6}]
        for tile in sorted(self.tiles):
            face = {"fill": "wheat", "text": tile, "size": 0.6} if tile in open_tiles else {"fill": "saddlebrown"}
            shapes.append({"rect": (tile, 0, 0.9, 1.6), "round": 0.12, "cell": (0, tile), **face})
        return shapes
