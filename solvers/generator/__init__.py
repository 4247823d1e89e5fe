"""Making puzzles. Nothing here reads the clock, so a seed gives the same ones on any machine."""
