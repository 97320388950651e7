"""Runs the units whose result is missing or stale, and keeps their results."""
