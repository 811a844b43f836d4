"""What a page for a user's class holds beside the player: their source, and the Python that runs it there."""
