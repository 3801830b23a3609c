"""What a live game does next, as a pure function. There is no clock, socket or thread here."""
