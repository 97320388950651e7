"""Python and R code as one kind of syntax tree."""
