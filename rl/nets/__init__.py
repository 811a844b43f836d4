"""Policy/value networks, and the evaluator made from one.

A network maps float observations `[B, *observation_shape]` and the player to move `[B]` (0.0 or 1.0) to logits
`[B, num_actions]` and a raw value `[B]`, whose tanh is the value for the mover.
"""
