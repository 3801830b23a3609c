"""The textbook searches, each written once for every game."""
