"""The arena: plays agents on shared seeds and says which differences are real."""
