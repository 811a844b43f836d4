"""Self-play, replay and gradient steps. Nothing here sees a solver or a judge."""
