"""The report of `rl.compare --variants`: its figures, and those as text, as rows of a sheet and as a picture."""
