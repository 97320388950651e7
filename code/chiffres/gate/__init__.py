"""The checks of the sources and their results, and the lock that they are compared with."""
