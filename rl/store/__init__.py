"""Run folders, checkpoints and curves, for every kind of run."""
