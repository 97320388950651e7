"""`chiffres build`: finds what is outdated, renders that under a trace, and notes what it read."""
