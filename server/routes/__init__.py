"""The HTTP routes that need no room."""
