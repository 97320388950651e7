"""Files, findings, the memo, YAML and the display of values: what every other package uses."""
