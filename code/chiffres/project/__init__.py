"""A Quarto project: its configuration, Quarto's answers about it, and its packages' versions."""
