"""Nought: self-play training, judged by exact minimax.

The commands are the modules `rl.train`, `rl.eval` and so on. From Python, use `rl.api`.
"""
