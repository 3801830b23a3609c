"""Games, rooms, positions and nicknames, kept in SQLite."""
