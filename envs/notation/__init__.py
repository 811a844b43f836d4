"""Moves, boards and position files as text."""
