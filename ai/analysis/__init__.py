"""What the analysis board needs of a game: its pasted forms, its chance, and how its champion deepens."""
