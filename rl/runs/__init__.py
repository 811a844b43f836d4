"""Whole jobs: train, load, evaluate, export and time a run."""
