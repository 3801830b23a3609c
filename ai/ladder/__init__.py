"""The standing ladder: which games to play next, and what they say of each agent."""
