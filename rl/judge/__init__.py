"""Players, matches and position suites: how good a checkpoint is. Training never sees any of it."""
