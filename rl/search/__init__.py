"""Monte Carlo tree search over many games at once. It knows a `Game` and an evaluator function, and no torch."""
