"""The settings of a run, and reading them from files and flags."""
