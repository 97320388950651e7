"""Puts a project under the gate: `init`, `scan` and `adopt`."""
