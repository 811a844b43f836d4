"""Exact results for games in which each player has a result of their own, and all is in sight.

`best_reply` judges a player, and `equilibrium` solves the game.
"""
