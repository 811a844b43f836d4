"""Nought."""
