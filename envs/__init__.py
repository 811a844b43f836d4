"""Rules of games and maps."""
