"""The rules of every game, in plain Python. Internal: programs import `pentacade`."""
