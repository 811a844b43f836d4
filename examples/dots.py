# .-0-.-1-.
# 6   7   8
# .-2-.-3-.
# 9  10  11
# .-4-.-5-.
BOXES = [{0, 2, 6, 7}, {1, 3, 7, 8}, {2, 4, 9, 10}, {3, 5, 10, 11}]
ACROSS = [[(x, y), (x + 1, y)] for y in range(3) for x in range(2)]
DOWN = [[(x, y), (x, y + 1)] for y in range(2) for x in range(3)]


class DotsAndBoxes:
    """Draw a line. Whoever closes a box scores it and moves again."""

    num_actions = 12

    def initial(self):
        return (frozenset(), 0, 0)  # the lines drawn, player 0's lead, the player to move

    def to_play(self, state):
        return state[2]

    def legal(self, state):
        return [line for line in range(12) if line not in state[0]]

    def step(self, state, action):
        lines, lead, player = state
        lines = lines | {action}
        closed = sum(action in box and box <= lines for box in BOXES)
        return (lines, lead + (-closed if player else closed), player if closed else 1 - player)

    def outcome(self, state):
        lines, lead, _ = state
        return (lead > 0) - (lead < 0) if len(lines) == 12 else None

    def observe(self, state):
        lines, lead, player = state
        own_lead = -lead if player else lead
        return [line in lines for line in range(12)] + [own_lead == n for n in range(-4, 5)]

    def render(self, state):
        marks = [("---" if line < 6 else "|") if line in state[0] else "" for line in range(12)]
        picture = ".{0:3}.{1:3}.\n{6:4}{7:4}{8}\n.{2:3}.{3:3}.\n{9:4}{10:4}{11}\n.{4:3}.{5:3}."
        return picture.format(*marks) + f"\nfirst player's lead: {state[1]}"

    def drawing(self, state, player):
        lines, lead, _ = state
        shapes = [{"text": f"first player's lead: {lead}", "at": (1, 2.3)}]
        for place, box in enumerate(BOXES):
            if box <= lines:
                shapes.append({"rect": (place % 2, place // 2, 1, 1), "fill": "wheat", "stroke": None})
        for line, ends in enumerate(ACROSS + DOWN):
            colour = "black" if line in lines else "gainsboro"
            shapes.append({"line": ends, "stroke": colour, "thickness": 0.07, "move": line})
        return shapes + [{"circle": (x, y, 0.07), "fill": "black"} for x in range(3) for y in range(3)]
