"""The subprocess in which agents think, so that the server's one thread never waits for them."""
