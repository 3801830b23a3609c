"""Routes, socket events, guards and limits."""
