"""Talking to a person at a terminal: messages, tables, progress and Ctrl-C."""
