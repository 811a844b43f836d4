class Pig:
    """Roll a die as often as you dare. A 1 loses the turn's points, and holding banks them."""

    all_moves = ["roll", "hold"]

    def __init__(self, goal=100):
        self.goal = goal

    def initial(self):
        return (0, 0, 0, 0, False)  # the mover's score, the other's, this turn's points, the mover, a die in the air

    def to_play(self, state):
        return state[3]

    def legal(self, state):
        return ["roll", "hold"]

    def chances(self, state):
        return [(face, 1 / 6) for face in range(6)] if state[4] else None

    def step(self, state, move):
        own, other, points, player, rolling = state
        if not rolling and move == "roll":
            return (own, other, points, player, True)
        if not rolling:
            return (other, own + points, 0, 1 - player, False)
        if move == 0:  # events count from 0, so this is the 1
            return (other, own, 0, 1 - player, False)
        points += move + 1
        if own + points >= self.goal:  # nobody would roll again, so the points are banked
            return (own + points, other, 0, player, False)
        return (own, other, points, player, False)

    def outcome(self, state):
        return None if state[0] < self.goal else (-1 if state[3] else 1)

    def observe(self, state):
        own, other, points = state[:3]
        return [own, other, points, own + points]

    def render(self, state):
        own, other, points, player, _ = state
        scores = (other, own) if player else (own, other)
        return "First player {}, second player {}. This turn: {}".format(*scores, points)

    def drawing(self, state, player):
        own, other, points, mover, _ = state
        shapes = [{"text": f"This turn: {points}. Goal: {self.goal}", "at": (5, 3.8)}]
        for seat, score in enumerate((other, own) if mover else (own, other)):
            y = 2 * seat
            at_stake = points if seat == mover else 0
            for length, colour in [(self.goal, "white"), (score + at_stake, "gold"), (score, seat)]:
                shapes.append({"rect": (0, y, 10 * min(length / self.goal, 1), 1), "fill": colour})
            shapes.append({"text": f"Player {seat + 1}: {score}", "at": (0, y - 0.4), "align": "left", "ink": seat})
        return shapes
