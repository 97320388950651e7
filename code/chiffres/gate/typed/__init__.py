"""Finds the numbers that a reader would see and that no computation produced."""
