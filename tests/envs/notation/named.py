class Named:
    """Nine moves of any kind, then a draw. Two names differ only in case, and one is another move's number."""

    num_actions, max_moves = 4, 9

    def initial(self):
        return 0

    def to_play(self, state):
        return state % 2

    def legal(self, state):
        return [0, 1, 2, 3]

    def step(self, state, action):
        return state + 1

    def outcome(self, state):
        return 0 if state == 9 else None

    def observe(self, state):
        return [state]

    def move_name(self, state, action):
        return ("one", "Two", "two", "1")[action]
