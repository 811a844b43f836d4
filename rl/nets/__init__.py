"""Policy/value networks, and the evaluator made from one. `network.py` says what they all have."""
