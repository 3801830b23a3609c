"""The compiled search of the champion of battles."""
