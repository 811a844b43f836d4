"""The sparse network: which rows of its table a position selects, their sum, and their optimiser."""
