"""Other people's rules as a `Game`, and a `Game` in other libraries' terms."""
