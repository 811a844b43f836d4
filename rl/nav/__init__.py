"""A* and its learned heuristics."""
