"""Working with a person: explaining and solving positions, the terminal game, and the page."""
