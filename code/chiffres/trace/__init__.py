"""What a program touched as it ran, from strace, and whether any of it has changed since."""
