"""Checkpoints: sleeping copies of a kernel, from which an edited unit goes on."""
