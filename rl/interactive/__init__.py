"""What the network, the search and minimax each make of one position. `rl.analyze` and `rl.play` both show it."""
