"""Has Quarto render what is outdated, and reads back what it wrote."""
