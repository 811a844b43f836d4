"""Exact results for games in which a player sees only a view of the state.

`views` groups a game's positions by what their mover sees, and `recall` checks that those views forget nothing.
`regrets` works out what each move would gain. From that, `best_reply` judges a player and `cfr` solves the game.
"""
